"""What a document says of itself, read from the page as it is laid out."""

import io
import runpy
import shutil
from pathlib import Path

import pypdfium2
import pytest

from fileagent.contents import scans
from fileagent.contents.documents import reading
from fileagent.contents.documents.issue_date import issue_date
from fileagent.contents.documents.page import Page
from fileagent.contents.documents.reference import reference
from fileagent.contents.documents.sender import sender
from fileagent.contents.documents.total import total
from fileagent.contents.readers import ocr
from fileagent.evals.samples import pdf
from fileagent.tools.catalog import reveals_contents
from tests.folders import move_files

SCORER = runpy.run_path(str(Path(__file__).parents[2] / "scripts/score_documents.py"))
FILING = move_files(date="document", to="{year}", rename="{date} {sender} {total}")
# The stream's order is not the page's: the values come first, and the heading last.
SHUFFLED = """<body style="font: 14px sans-serif">
<p style="position:absolute; top:140px; left:20px">A-771</p>
<p style="position:absolute; top:140px; left:200px">3 March 2021</p>
<p style="position:absolute; top:300px; left:500px">£1,204.50</p>
<p style="position:absolute; top:120px; left:20px">Invoice no.</p>
<p style="position:absolute; top:120px; left:200px">Date</p>
<p style="position:absolute; top:300px; left:400px">Total:</p>
<p style="position:absolute; top:400px; left:20px">Ofﬁce chairs</p>
<h1 style="position:absolute; top:0; left:20px">Alder Works Ltd</h1>"""
FILED = "2021/2021-03-03 Alder Works Ltd 1204.50"
with_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="needs the extra ocr")


@pytest.fixture(scope="module")
def invoice(tmp_path_factory):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    folder = tmp_path_factory.mktemp("printed")
    SCORER["print_all"]([{"name": "a", "program": "browser", "html": SHUFFLED}], folder)
    return (folder / "a.pdf").read_bytes()


def value(fact, text):
    found = fact(Page.of_text(text))
    return found and found.value


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Due date: 1 May 2021\nOrder date: 2 March 2021\nDate: 3 April 2021", "2021-04-03"),
        ("Lieferdatum\tRechnungsdatum\n01.02.2020\t03.02.2020", "2020-02-03"),
        ("Facture n° 12 du 1er févr. 2019\nDate d'échéance : 3 mars 2019", "2019-02-01"),
        ("Factuurdatum: 8-9-2022\nBTW en het totaal van de factuur", "2022-09-08"),
        ("Sevilla, a 5 de octubre de 2018", "2018-10-05"),
        ("开票⽇期：２０２３年０５月０６⽇", "2023-05-06"),
        ("特此通知。\n\n\n二〇二一年十二月二十日", "2021-12-20"),
        ("Invoice date: 03/04/2021\nDue date: 03/18/2021", "2021-03-04"),
        ("Invoice date: 03/04/2021\nDue date: 18/04/2021", "2021-04-03"),
        ("Invoice date: 03/04/2021", None),
        ("Invoice date: 03/04/2021\nDue 18/04/2021, shipped 03/19/2021", None),
        ("Invoice date: 31.02.2021", None),
        ("Due date\n4 May 2021", None),
        ("Date\tItem\tAmount\n1 May 2021\tRent\t5.00\n2 May 2021\tFood\t6.00", None),
        ("Your lease of 4 May 2021 ends soon.", None),
    ],
)
def test_the_date_of_issue(text, day):
    assert value(issue_date, text) == day


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("Subtotal\t10.00\nTotal tax\t2.00\nTotal\t$12.00\nPaid\t5.00\nAmount due\t7.00", "12.00"),
        ("Total\t10.00\nVAT\t2.00\nAmount payable\t12.00", "12.00"),
        ("Summe\t1.000,00\nRabatt\t100,00\nZu zahlen\t900,– €", "900.00"),
        ("Total HT\t1 000,00 €\nTotal TTC\t1 200,00 €", "1200.00"),
        ("合计\t¥100.00\t¥6.00\n价税合计（大写）\t壹佰零陆圆整\t（小写）¥106.00", "106.00"),
        ("Item\tQty\tTotal\nNails\t2\t4.00\nGlue\t1\t3.00", None),
        ("Total 3 items", None),
        ("Total (excl. VAT)\t10.00", None),
    ],
)
def test_the_total(text, amount):
    assert value(total, text) == amount


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Customer no. 55\nOrder number: 771\nInvoice number: A-1/22", "A-1/22"),
        ("Kundennr.\tRechnungs-Nr.\n4711\tRE 2020-5", "RE 2020-5"),
        ("发票代码：0440\n发票号码：30781264", "30781264"),
        ("INVOICE\n# invoice_no_7", "invoice_no_7"),
        ("Statement 2021\nAccount number 12345", None),
        ("Invoice 03/04/2021", None),
    ],
)
def test_the_reference(text, number):
    assert value(reference, text) == number


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Bill to:\tFrom:\nElm Ltd\tAlder Works Ltd", "Alder Works Ltd"),
        (
            "Ulme GmbH\nWeg 1\n12345 Ort\n" + "-\n" * 9 + "Erle AG · Hof 2 · 54321 Ort · HRB 7",
            "Erle AG",
        ),
        (
            "购买方\t名称：甲木有限公司\n\n销售方\t名称：乙水（上海）有限公司",
            "乙水（上海）有限公司",
        ),
        ("Invoice\nBill to:\nElm Ltd\n1 Road\nLeeds LS1 1AA", None),
    ],
)
def test_the_sender(text, name):
    assert value(sender, text) == name


def test_a_pdf_is_read_as_it_is_laid_out_and_each_value_shows_its_line(cli, real_folder, invoice):
    real_folder.make({"a.pdf": invoice})
    real_folder.stage(
        move_files(contains=["office"], rename="{heading} {label:Invoice no} {label:Total}")
    )
    assert real_folder.plan.moves[0].target == "Alder Works Ltd A-771 £1,204.50.pdf"
    flags = "--date", "document", "--during", "2021", "--rename", "{date} {reference}"
    (move,) = cli("--dir", real_folder.root, *flags, "--json").json["moves"]
    assert move["target"] == "2021-03-03 A-771.pdf"
    assert move["note"] == 'date: "Date 3 March 2021"; reference: "Invoice no. A-771"'


def test_a_document_is_read_once_whatever_its_name(real_folder, invoice, monkeypatch):
    real_folder.make({"a.pdf": invoice}).run(FILING)
    monkeypatch.setattr(reading, "page_of", None)
    assert "Nothing needs to change" in real_folder.stage(move_files(**FILING[1], subfolders=True))
    assert list(real_folder.read()) == [f"{FILED}.pdf"] and not real_folder.left


def test_mail_has_its_headers_for_date_and_sender(folder):
    mail = "From: =?utf-8?q?B=C3=A4ckerei?= <a@b.example>\nDate: 4 Mar 2021 23:30 -0800\n"
    mail += "Content-Transfer-Encoding: quoted-printable\n\nDate: 1 May 2020\nTotal: 5,00 =E2=82=AC"
    folder.make({"a.eml": mail}).run(FILING)
    assert list(folder.read()) == ["2021/2021-03-04 Bäckerei 5.00.eml"]


def test_what_cannot_be_read_stays_and_a_scan_names_the_extra(real_folder, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    monkeypatch.setattr("fileagent.contents.readers.MAX_DOCUMENT_MB", 0.01)
    files = {"bad.pdf": "%PDF-1.4 no", "huge.pdf": "x" * 20_000, "scan.pdf": pdf(""), "s.jpg": "x"}
    real_folder.make(files | {"plain.txt": "Hello"}).stage(FILING)
    causes = "damaged", "too large", "[ocr]", "[ocr]", "no clear date"
    assert all(c in real_folder.left[n] for c, n in zip(causes, [*files, "plain.txt"], strict=True))


@with_ocr
def test_a_scan_gets_the_name_of_its_pdf(real_folder, invoice):
    picture, files = pypdfium2.PdfDocument(invoice)[0].render(scale=2).to_pil(), {"bad.png": "x"}
    for kind in ("png", "pdf"):
        picture.save(data := io.BytesIO(), kind)
        files[f"scan.{kind}"] = data.getvalue()
    real_folder.make(files).run(FILING)
    assert set(real_folder.read()) == {f"{FILED}.png", f"{FILED}.pdf", "bad.png"}


def test_many_pictures_are_read_only_when_that_is_asked_for(folder, monkeypatch):
    read = []
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "read", lambda *_: read.append(1) or [("paid", 0, 0, 9, 9)])
    folder.make({f"{number}.jpg": str(number) for number in range(scans.UNASKED + 12)})
    said = folder.stage(move_files(contains=["paid"], to="x"))
    assert "OCR of 24 pictures takes about 2 min; add --ocr" in said and not read
    for _ in range(2):
        folder.stage(move_files(contains=["paid"], to="x", ocr=True))
        assert len(folder.plan.moves) == len(read) == 24


@pytest.mark.parametrize(("allowed", "count"), [(False, scans.UNASKED), (True, scans.UNASKED + 2)])
def test_choosing_by_topic_keeps_to_the_calls_allowance(real_folder, monkeypatch, allowed, count):
    read = []
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "read", lambda *_: read.append(1) or [("rent", 0, 0, 9, 9)])
    monkeypatch.setattr("fileagent.contents.meaning.log_odds", lambda *_: 9.0)
    real_folder.make({f"{n}.pdf": pdf("") + b"%" * n for n in range(scans.UNASKED + 2)})
    real_folder.stage(move_files(about="housing", to="x", ocr=allowed))
    assert len(read) == count


def test_the_documents_date_needs_consent():
    assert reveals_contents("list_files", {"date": "Document"})
    assert not reveals_contents("list_files", {"date": "taken"})
