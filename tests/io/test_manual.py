import doctest
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "your-own-ratings.md"


def test_the_pages_examples_run_on_the_files_that_it_shows(save, tmp_path, monkeypatch):
    text = PAGE.read_text(encoding="utf-8")
    for name, content in re.findall(r"`(\S+\.csv)`:\n\n```csv\n(.*?)```", text, flags=re.DOTALL):
        save(content, name)
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(text.replace("```", ""), {}, PAGE.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 == failed
