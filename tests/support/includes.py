"""Trees of C in the folder `p`, and what Weft makes of them."""

from support.java import findings

LAYERS = 'Layered { Layer "web" { path: "web"  allowedToUse: Layer "store" } Layer "store" { path: "store" } }'


def view_with(settings):
    return LAYERS.replace("{", "{ " + settings, 1)


def write(weft, files):
    for name, text in files.items():
        weft.write(f"p/{name}", text.encode())


def edges(weft, *options):
    return weft("deps", "--sources", "p", *options).stdout.replace("\t", " ").splitlines()


def doubts(weft, *options):
    return weft("deps", "--sources", "p", *options).stderr.splitlines()


def verdict(weft, *options, view=LAYERS):
    """The criterion of each error."""
    weft.write("view.hutn", view)
    return [each["rule"].split("/")[1] for each in findings(weft, "view.hutn", "--sources", "p", *options)]
