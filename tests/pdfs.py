"""Small PDF files, written by hand."""

_FONTS = (
    "/Font<</Latin<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    "/Han<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts"
    "[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor<</FontName/STSong-Light/Flags 4>>"
    "/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>>>"
)


def pdf(*lines, link=None, info="", is_locked=False, copies=1):
    """A page, `copies` times. `link` lies over its first line, and `info` is metadata, such as "/Title(Herons)"."""
    shown = [
        f"/Latin 10 Tf ({line}) Tj" if line.isascii() else f"/Han 10 Tf <{line.encode('utf-16-be').hex()}> Tj"
        for line in lines
    ]
    content = f"BT 50 700 Td 14 TL {' T* '.join(shown)} ET"
    marked = f"/Annots[<</Subtype/Link/Rect[40 696 600 712]/A<</S/URI/URI({link})>>>>]" if link else ""
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{'3 0 R ' * copies}]/Count {copies}>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources<<{_FONTS}>>{marked}>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        f"<<{info}>>",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<00><00>]" if is_locked else ""
    return f"{body}{table}trailer\n<</Size 6/Root 1 0 R/Info 5 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF\n".encode()
