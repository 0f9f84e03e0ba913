from assay.cached_method import cached_method


class Kiln:
    def __init__(self):
        self.fired = []

    @cached_method(2)
    def fire(self, pot):
        self.fired.append(pot)
        return pot.upper()


def test_each_instance_remembers_its_own_latest_answers():
    one, other = Kiln(), Kiln()
    assert [*map(one.fire, "aabca"), other.fire("a")] == [*"AABCAA"]
    assert (one.fired, other.fired) == ([*"abca"], ["a"])
