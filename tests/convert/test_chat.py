import json

import pytest

from benchmarks.ingest_corpus import archive
from convert.samples import kinds, run

MONDAY, DAY = 1770022800, 86_400  # 2026-02-02 09:00 UTC
SLACK = {
    "users.json": [{"id": "U1", "real_name": "Ada"}, {"id": "U2", "profile": {"real_name": "Bo"}}],
    "channels.json": [{"id": "C1", "name": "büro"}],
    "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    "büro/2026-02-02.json": [
        {"user": "U2", "ts": f"{MONDAY - 9}.1", "subtype": "channel_join", "text": "joined"},
        {
            "user": "U1",
            "ts": f"{MONDAY}.1",
            "thread_ts": f"{MONDAY}.1",
            "text": "<!here> *ask* <@U2> in <#C1>: <https://example.org|a &amp; b>```x &lt; 1```",
        },
    ],
    "büro/2026-02-03.json": [
        {"user": "U2", "ts": f"{MONDAY + DAY}.1", "thread_ts": f"{MONDAY}.1", "text": "[[Yes]]"},
        {
            "bot_id": "B1",
            "username": "Builds",
            "ts": f"{MONDAY + DAY}.2",
            "files": [{"name": "log", "url_private": "https://example.org/?t=sesame"}],
        },
    ],
    "D1/2026-02-02.json": [{"user": "U1", "ts": f"{MONDAY}.5", "text": "Psst"}],
}


def slack(prefix="", **changes):
    members = {name: json.dumps(value) for name, value in SLACK.items()} | changes
    return {prefix + name: content for name, content in members.items()}


def test_slack_gives_a_note_a_day_with_whole_threads(read):
    direct, monday, tuesday = read("export.zip", archive(slack()))
    assert (direct.title, direct.restricted) == ("Ada, Bo, 2026-02-02", True)
    assert (monday.title, monday.restricted) == ("büro, 2026-02-02", False)
    assert monday.markdown.split("\n\n") == [
        "**Ada** 09:00 UTC",
        "@here **ask** @Bo in \\#büro: [a & b](https://example.org)",
        "```\nx < 1\n```",
        "> **Bo** 2026-02-03 09:00 UTC\n>\n> \\[\\[Yes\\]\\]",
    ]
    assert (monday.people, tuesday.people) == (("Ada", "Bo"), ())
    assert tuesday.markdown == "**Builds** 09:00 UTC\n\n- log"


def test_slack_is_the_same_packed_again_or_unpacked(read):
    def contents(items):
        return [(item.key, item.markdown) for item in items]

    expected = contents(read("a.zip", archive(slack())))
    assert contents(read("b.zip", archive(slack("Export/")))) == expected
    for name, content in slack("chats/Export/").items():
        read(name, content)
    assert contents(run("chat", {"paths": ["chats"]})) == expected


def test_a_damaged_day_stops_only_its_conversation(read):
    direct, failure = read("a.zip", archive(slack(**{"büro/2026-02-03.json": "[\n{"})))
    assert "Psst" in direct.markdown
    assert failure.place == "a.zip/büro/2026-02-03.json:2"


def test_teams(read):
    def message(number, content, **more):
        return {
            "id": str(number),
            "messageType": "message",
            "createdDateTime": f"2026-02-02T09:0{number}:00.1234567Z",
            "from": {"user": {"displayName": "Ada"}},
            "body": {"contentType": "html" if "<" in content else "text", "content": content},
            **more,
        }

    newest_first = [
        message(5, "Gone", deletedDateTime="2026-02-03T00:00:00Z"),
        message(4, "Event", messageType="unknownFutureValue"),
        message(3, "*Yes*", replyToId="1"),
        message(2, "Notice", **{"from": None}),
        message(1, '<p><at id="0">Bo</at> <b>look</b> <emoji id="a" alt="🙂"></emoji></p>'),
    ]
    (item,) = read("Depot.json", json.dumps({"value": newest_first}))
    assert (item.title, item.people) == ("Depot, 2026-02-02", ("Ada",))
    assert item.markdown.split("\n\n") == [
        "**Ada** 09:01 UTC",
        "@Bo **look** 🙂",
        "> **Ada** 09:03 UTC\n>\n> \\*Yes\\*",
        "09:02 UTC",
        "Notice",
    ]


@pytest.mark.parametrize(
    "start",
    [
        "24.03.26, 14:05 -",
        "3/24/26, 2:05\u202fPM -",
        "24/03/2026, 14:05 -",
        "\u200e[24.03.26, 14:05:09]",
        "[2026/03/24 2:05:09 p.\u00a0m.]",
        "24-03-2026, 14.05 -",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_whatsapp_in_each_form(read, start, encoding):
    text = f"{start} Ada joined\r\n{start} Ada: Note: one\r\n# two\r\n"
    (item,) = read("WhatsApp Chat with Bo (1).txt", text.encode(encoding))
    assert (item.key, item.title) == ("whatsapp:Bo:2026-03-24T14:05", "Bo, 2026-03-24")
    assert item.markdown == "14:05\n\nAda joined\n\n**Ada** 14:05\n\nNote: one  \n\\# two"
    assert item.people == ("Ada",)


def chat(*dates):
    return "".join(f"{date}, 12:05 AM - Ada: Hello\n" for date in dates)


def test_the_order_of_day_and_month_is_inferred_or_asked_for(read):
    assert read("a.txt", chat("1/2/26", "2/1/26"))[0].title == "a, 2026-01-02"
    (failure,) = read("a.txt", chat("1/1/26", "2/3/26"))
    assert (failure.place, failure.cause) == (
        "a.txt:2",
        "2/3/26 could have the day or the month first",
    )
    _, item = run("chat", {"path": "a.txt", "date_order": "day-first"})
    assert f"{item.created:%F %R}" == "2026-03-02 00:05"


def test_a_whatsapp_archive_brings_its_media(read):
    text = "[24.03.26, 14:05:09] Ada: \u200e<Anhang: 1.jpg>\n"
    text += "[24.03.26, 14:06:00] Bo: 2.pdf (file attached)"
    members = {"_chat.txt": text, "1.jpg": b"1", "2.pdf": b"2", "unused.jpg": b"3"}
    (item,) = read("WhatsApp Chat - Bo.zip", archive(members))
    assert item.title == "Bo, 2026-03-24"
    assert [each.name for each in item.attachments] == ["1.jpg", "2.pdf"]
    assert "![1.jpg](attachment:1.jpg)" in item.markdown


def test_a_diary_is_not_a_chat(read):
    (item,) = read("diary.txt", "1/2/26, 14:05 - Walked\n3/4/26, 14:05 - Swam")
    assert item.markdown == "1/2/26, 14:05 - Walked  \n3/4/26, 14:05 - Swam"


def test_an_export_is_read_again_until_all_its_days_are_stored(read):
    read("a.txt", chat("3/24/26", "3/25/26"))
    days = run("chat", {"path": "a.txt"})
    assert kinds(run("chat", {"path": "a.txt"}, days[:1])) == ["Item", "Item"]
    assert kinds(run("chat", {"path": "a.txt"}, days)) == ["Unchanged", "Unchanged"]
