<%= include("actions.py.tpl", { imports = "import pytest" }) %>


class Driver:
    """Takes one test's steps through a fresh adapter."""

    def __enter__(self):
        self.adapter = Adapter()
        self.number = 0
        return self

    def __exit__(self, *failure):
        self.adapter.close()

    def has(self, feature):
        return self.adapter.has(feature)

    def needs(self, feature):
        self.skip_unless(self.has(feature), feature)

    def skip_unless(self, holds, condition):
        if not holds:
            pytest.skip(f"the product lacks {condition}")

    def given(self, guard):
        self.adapter.given(guard)

    def end(self, expected, source=""):
        __tracebackhide__ = True
        self.step("end", expected, source, check_end)

    def step(self, action, expected, source="", check=check):
        __tracebackhide__ = True
        self.number += 1
        try:
            check(self.adapter, expected, perform(self.adapter, action))
        except AssertionError as failure:
            place = f" ({source})" if source else ""
            raise AssertionError(f"step {self.number}, {action}{place}: {failure}") from failure
