"""Loading, saving and transforming, beside EMF."""

from generated import METAMODEL, emf_load_and_save, generate
from harness import SHARED, WEFT, measure, ratio, start

MILLION = 1_000_000


def convert(model, runs=5):
    command = [WEFT, "convert", model, "--reformat", "-m", METAMODEL, "-o", f"{model}.out"]
    return measure(f"weft convert --reformat {model.name}", command, runs)


def copy(model):
    command = [WEFT, "run", SHARED / "cases/transform/copy.lua", model, "-m", METAMODEL, "-o", f"{model}.out"]
    return measure(f"weft run copy.lua {model.name}", command)


def main():
    with start("Models: load, save and transform") as folder:
        large, tenth, tiny = (generate(folder, objects) for objects in (MILLION, MILLION // 10, 20))
        emf, converted, copied = emf_load_and_save(large, 3), convert(large), copy(large)
        ratio("convert: times faster than EMF", emf.seconds / converted.seconds, at_least=12)
        ratio("convert: share of EMF's memory", converted.mebibytes / emf.mebibytes, at_most=0.2)
        ratio("copy.lua: times faster than EMF", emf.seconds / copied.seconds, at_least=5)
        for option in ("--ids", "--flat"):
            model = generate(folder, MILLION, option)
            ratio(f"convert {option}: times slower", convert(model).seconds / converted.seconds, at_most=2)
            ratio(f"copy.lua {option}: times slower", copy(model).seconds / copied.seconds, at_most=2)
        smaller = copy(tenth)
        ratio("copy.lua, 100k to 1M: growth of time", copied.seconds / smaller.seconds, at_most=12)
        ratio("copy.lua, 100k to 1M: growth of memory", copied.mebibytes / smaller.mebibytes, at_most=12)
        speed_up = emf_load_and_save(tiny, 9).seconds / convert(tiny, 49).seconds
        ratio("20 objects: times faster than EMF", speed_up, at_least=30)


if __name__ == "__main__":
    main()
