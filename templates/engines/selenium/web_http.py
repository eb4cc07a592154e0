"""HTTP requests of one test, which share their headers and cookies."""

import json
import urllib.error
import urllib.parse
import urllib.request

PATIENCE = 30  # seconds


def same(subject, actual, expected):
    assert actual == expected, f"{subject} should be {expected!r}, but is {actual!r}"


class Http:
    def __init__(self):
        self.opener = None
        self.headers = {}
        self._response = None
        self.body = ""

    @property
    def response(self):
        assert self._response is not None, "no request has been sent"
        return self._response

    def set_header(self, name, value):
        self.headers[name] = value

    def send(self, method, url, body="", content_type=None):
        assert url.lower().startswith(("http://", "https://")), f"{url!r} is no HTTP address"
        self.opener = self.opener or urllib.request.build_opener(urllib.request.HTTPCookieProcessor())
        headers = {"Content-Type": content_type, **self.headers} if body else self.headers
        url = urllib.parse.quote(url, safe="%/:?#[]@!$&'()*+,;=")
        request = urllib.request.Request(url, body.encode() or None, headers, method=method.upper())
        try:
            self._response = self.opener.open(request, timeout=PATIENCE)
        except urllib.error.HTTPError as refusal:
            self._response = refusal
        with self._response:
            self.body = self._response.read().decode("utf-8", "replace")

    def json(self, path):
        """The member at a path such as items.0.name: a string as it is, anything else as JSON."""
        assert self.response is not None
        try:
            found = json.loads(self.body, parse_float=lambda text: int(n) if (n := float(text)).is_integer() else n)
            for name in filter(None, path.split(".")):
                found = found[int(name) if isinstance(found, list) else name]
        except (LookupError, TypeError, ValueError):
            raise AssertionError(f"the response has no {path}") from None
        return found if isinstance(found, str) else json.dumps(found, ensure_ascii=False, separators=(",", ":"))

    def expect_status(self, status):
        same("the status", self.response.status, status)

    def expect_header(self, name, value):
        same(f"the header {name}", self.response.headers.get(name), value)

    def expect_containing(self, text):
        assert self.response is not None and text in self.body, f"the response should contain {text!r}"

    def expect_json(self, path, value):
        same(path, self.json(path), value)
