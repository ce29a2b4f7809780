from email.message import EmailMessage

import pytest

from convert.samples import kinds, msg, run

HEAD = "From: Ada Lindqvist <ada@example.org>\nDate: Tue, 3 Feb 2026 09:30:00 +0100\n"


def mailbox(*bodies):
    return "".join(
        f"From ada@example.org Tue Feb  3 09:30:00 2026\n{HEAD}Message-ID: <{body[0]}@example.org>"
        f"\nSubject: {body[0]}\n\n{body}\n\n"
        for body in bodies
    )


def test_a_mail_with_pictures_and_attachments(read):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = '"Müller, Jörg" <jm@example.org>', "Grüße *1*"
    mail["To"], mail["Bcc"] = "ada@example.org, Bruno Okafor <bo@example.org>", "x@example.org"
    mail.set_content("Plain")
    mail.add_alternative('<p><b>Rich</b> <img src="cid:logo" alt="Logo">', subtype="html")
    mail.get_payload()[1].add_related(b"png", "image", "png", cid="<logo>")
    for content in (b"one", b"two"):
        mail.add_attachment(content, "application", "pdf", filename="../../a b.pdf")
    inner = EmailMessage()
    inner["Subject"] = "Forwarded"
    mail.add_attachment(inner)
    (item,) = read("a.eml", mail.as_bytes())
    assert (item.title, item.people) == ("Grüße *1*", ("Jörg Müller", "Bruno Okafor"))
    assert item.markdown.split("\n\n") == [
        "**From:** Müller, Jörg (jm@example.org)  \n"
        "**To:** ada@example.org; Bruno Okafor (bo@example.org)",
        "**Rich** ![Logo](attachment:attachment.png)",
        "## Attachments",
        "- [a b.pdf](attachment:a%20b.pdf)\n- [a b-2.pdf](attachment:a%20b-2.pdf)\n"
        "- [attachment.eml](attachment:attachment.eml)",
    ]
    assert [each.content[:9] for each in item.attachments] == [b"png", b"one", b"two", b"Subject: "]


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        ("charset=no-such", "Größe".encode(), "Größe"),
        ("charset=us-ascii", "Größe".encode(), "Größe"),
        ("charset=iso-8859-1", "5 €".encode("cp1252"), "5 €"),
        ("charset=shift_jis", "日本".encode("shift_jis"), "日本"),
        ("format=flowed", b"one \ntwo\n> a \n> b", "one two\n\n> a b"),
    ],
)
def test_the_text_of_a_mail(read, kind, body, text):
    head = f"Subject: Öl\nDate: soon\nContent-Type: text/plain; {kind}\n\n"
    (item,) = read("a.eml", head.encode() + body)
    assert (item.title, item.created, item.markdown) == ("Öl", None, text)


def test_a_mail_that_is_cut_off_says_so(read):
    (item,) = read("a.eml", f"{HEAD}Content-Type: multipart/mixed; boundary=b\n\n--b\n\nHalf")
    assert "Half" in item.markdown
    assert "cut off" in item.markdown


def test_different_mails_have_different_keys_whatever_their_ids(read):
    heads = ["Message-ID: <1>\nSubject: a\n\n", "Message-ID: <1>\nSubject: b\n\n", "\nx", "\ny"]
    assert len({read("a.eml", HEAD + head)[0].key for head in heads}) == 4


def test_a_mailbox_goes_on_after_a_bad_mail(read):
    sealed = "From - Tue Feb  3 09:30:00 2026\nSubject: s\nContent-Type: multipart/encrypted\n\n"
    first, failure, last = read("Inbox", mailbox("a\n>From me\n\nFrom you") + sealed + mailbox("b"))
    assert first.markdown.endswith("a  \nFrom me\n\nFrom you")
    assert (failure.place, failure.cause) == ("Inbox:12", "it is encrypted or sealed")
    assert last.title == "b"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_mail_has_one_key_in_every_export(read, line_end):
    (_, in_mailbox) = read("a.mbox", mailbox("a", "b").replace("\n", line_end))
    (alone,) = read("b.eml", mailbox("b").partition("\n")[2].replace("\n", "\r\n"))
    assert (alone.key, alone.markdown) == (in_mailbox.key, in_mailbox.markdown)


def test_only_the_new_mails_of_a_mailbox_are_parsed(read):
    read("mail/a.mbox", mailbox("a", "b"))
    read("mail/note.txt", "Not mail")
    stored = run("email", {"path": "mail"})
    read("mail/a.mbox", mailbox("a", "b", "c"))
    assert kinds(run("email", {"path": "mail"}, stored)) == ["Unchanged", "Unchanged", "Item"]


def test_an_outlook_mail(read):
    properties = {
        0x0037: "Grüße",
        0x0C1A: "Ada Lindqvist",
        0x0C1F: "/O=EXCHANGE/CN=ADA",
        0x5D01: "ada@example.org",
        0x0039: 134_145_846_000_000_000,
        0x1013: '<p>Größe <img src="cid:logo">'.encode(),
        0x3FDE: 65001,
    }
    people = [{0x3001: name, 0x39FE: "x@example.org", 0x0C15: n} for n, name in enumerate("ABC", 1)]
    files = [
        {0x3705: 1, 0x3707: "logo.png", 0x3701: b"png", 0x3712: "logo"},
        {0x3705: 5, 0x3001: "Earlier mail"},
    ]
    (item,) = read("a.msg", msg(properties, people, files))
    assert (item.title, item.people) == ("Grüße", ("Ada Lindqvist", "A", "B"))
    assert item.markdown.split("\n\n") == [
        "**From:** Ada Lindqvist (ada@example.org)  \n**To:** A (x@example.org)  \n"
        "**Cc:** B (x@example.org)  \n**Date:** 2026-02-03 09:30 +0000",
        "Größe ![](attachment:logo.png)",
        "## Attachments",
        "- Earlier mail (not imported: it is an Outlook item or a link)",
    ]


def test_an_outlook_mail_with_only_rtf_is_not_taken_for_an_empty_one(read):
    (failure,) = read("a.msg", msg({0x0037: "Subject", 0x1009: b"rtf"}))
    assert "only as RTF" in failure.cause
