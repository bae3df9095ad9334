import pytest

from tests.support.pages import run_page

FENCE = "```"


@pytest.fixture
def run(server, tmp_path):
    def run(*blocks):
        page = tmp_path / "page.md"
        page.write_text("".join(f"{FENCE}{info}\n{text}\n{FENCE}\n\n" for info, text in blocks))
        return run_page(page, server, tmp_path)

    return run


def test_blocks_share_their_state_and_reach_the_server(run):
    printed = run(
        ("python file=words.py", "WORD = 'saved'"),
        ("bash", "URL=http://127.0.0.1:7280"),
        ("bash background", "sleep 600"),
        ("bash", "curl -sf $URL/api/v1/namespaces/default"),
        ("json output", '{"name":"default", ... }'),
        ("bash fails", "false\ntrue"),
        ("bash skip", "false"),
        ("python", "import asyncio, words"),
        ("python", "print(await asyncio.sleep(0, words.WORD))"),
    )
    assert printed[-1] == "saved\n"


@pytest.mark.parametrize(
    ("blocks", "complaint"),
    [
        ([("bash", "false | cat\ntrue")], "page.md:1 failed"),
        ([("bash fails", "true")], "page.md:1 failed"),
        ([("python", "1 / 0")], "ZeroDivisionError"),
        ([("bash", "echo a b"), ("text output", "a")], "page.md:5 differs"),
        ([("bash backgruond", "true")], "unknown marker"),
        ([("text", "prose")], "nothing to run"),
    ],
)
def test_a_wrong_page_fails(run, blocks, complaint):
    with pytest.raises(AssertionError, match=complaint):
        run(*blocks)
