import pytest

from regression_core.locales import LANGUAGES, Translator, catalogue
from regression_core.locales.glossary import entries, explain, patterns

# These headings are everyday words.
PLAIN = {
    "rule", "check", "statistic", "direction", "model", "conclusion", "measured_on", "mean", "tool", "value",
    "row", "event", "observed", "predicted", "called_yes", "called_no", "share_right", "term", "frequency",
    "null_deviance",
}  # fmt: skip


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_statistical_heading_and_model_is_explained(language):
    known, headings = patterns(language), catalogue(language, "heading")
    texts = [text for name, text in headings.items() if name not in PLAIN]
    texts += [catalogue(language, "model")[name] for name in ("ols", "ridge", "lasso", "elastic-net")]
    assert [text for text in texts if explain(text, known) is None] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_spelling_leads_to_its_own_short_explanation(language):
    known = patterns(language)
    for entry in entries(language):
        assert len(entry.explanation) <= 110
        assert {explain(word, known) for word in entry.spellings} == {entry.explanation}


def test_a_word_is_not_found_inside_another_or_in_a_users_own_column():
    assert explain("The bridge isn’t determined", patterns("en")) is None
    assert explain("Leverage", patterns("en")) is not None
    assert explain("Leverage", patterns("en", ["size", "book leverage"])) is None


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("heading", "entry"),
    [("residual_sd",) * 2, ("odds_ratio_per_sd",) * 2, ("terms_kept",) * 2, ("p_least_squares", "p")],
)
def test_a_heading_is_not_explained_by_a_word_within_it(heading, entry, language):
    t = Translator(language)
    assert t(f"glossary.{entry}").endswith(explain(t(f"heading.{heading}"), patterns(language)))
