"""The smallest Office files that Word, Excel and PowerPoint open."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMES = (
    f'xmlns:r="{RELATIONS}" xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" '
    'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
SHEETS = f'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{RELATIONS}"'


def relations(**targets):
    """By id: a kind and a target."""
    rows = (
        f'<Relationship Id="{name}" Type="{RELATIONS}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if ":" in target else "/>")
        for name, (kind, target) in targets.items()
    )
    return (
        f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(rows)}'
        "</Relationships>"
    )


def package(main, parts):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as file:
        file.writestr("[Content_Types].xml", "<Types/>")
        file.writestr("_rels/.rels", relations(main=("officeDocument", main)))
        for name, content in parts.items():
            file.writestr(name, content)
    return buffer.getvalue()


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style="", numbered=False):
    look = f'<w:pStyle w:val="{style}"/>' + '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>' * numbered
    return f"<w:p><w:pPr>{look}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def word_table(*rows):
    lines = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{line}</w:tr>' for line in lines)}</w:tbl>"


def docx(*body, link="http://a.test/next", numbers=("decimal", "%1."), prolog=""):
    styles = "".join(
        f'<w:style w:styleId="{name}"><w:name w:val="{name}"/></w:style>' for name in ("Title", "heading 1", "code")
    )
    level = f'<w:lvl w:ilvl="0"><w:numFmt w:val="{numbers[0]}"/><w:lvlText w:val="{numbers[1]}"/></w:lvl>'
    own = relations(s=("styles", "styles.xml"), n=("numbering", "numbering.xml"), link=("hyperlink", link))
    parts = {
        "word/document.xml": f"{prolog}<w:document {NAMES}><w:body>{''.join(body)}</w:body></w:document>",
        "word/_rels/document.xml.rels": own,
        "word/styles.xml": f"<w:styles {NAMES}>{styles}</w:styles>",
        "word/numbering.xml": f'<w:numbering {NAMES}><w:abstractNum w:abstractNumId="0">{level}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>',
    }
    return package("word/document.xml", parts)


def xlsx(sheets, hidden=()):
    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    parts, listed = {}, ""
    for number, (name, rows) in enumerate(sheets.items(), 1):
        lines = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/s{number}.xml"] = f"<worksheet {SHEETS}><sheetData>{lines}</sheetData></worksheet>"
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{number}" state="{state}" r:id="s{number}"/>'
    own = {f"s{number}": ("worksheet", f"worksheets/s{number}.xml") for number in range(1, len(sheets) + 1)}
    parts["xl/workbook.xml"] = f"<workbook {SHEETS}><sheets>{listed}</sheets></workbook>"
    return package("xl/workbook.xml", parts | {"xl/_rels/workbook.xml.rels": relations(**own)})


def pptx(*slides):
    """Each slide is a title and its points. The files are named in the reverse order."""

    def shape(role, texts):
        lines = "".join(f"<a:p><a:r><a:t>{text}</a:t></a:r></a:p>" for text in texts)
        return f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{role}"/></p:nvPr></p:nvSpPr><p:txBody>{lines}</p:txBody></p:sp>'

    parts, own = {}, {}
    for number, (title, *points) in enumerate(slides):
        own[f"s{number}"] = "slide", (name := f"slides/slide{len(slides) - number}.xml")
        shapes = shape("body", points) + shape("title", [title]) + shape("sldNum", [number])
        parts[f"ppt/{name}"] = f"<p:sld {NAMES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>"
    listed = "".join(f'<p:sldId r:id="{name}"/>' for name in own)
    parts["ppt/presentation.xml"] = f"<p:presentation {NAMES}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>"
    return package("ppt/presentation.xml", parts | {"ppt/_rels/presentation.xml.rels": relations(**own)})
