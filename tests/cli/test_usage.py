"""The command-line contract that holds for every verb."""


def test_no_verb_is_wrong_usage(ams):
    assert "describe" in ams.error(status=2)


def test_unknown_option_offers_the_nearest(ams):
    assert "did you mean 'encoding'" in ams.error("describe", "--encodng", "x", status=2)
