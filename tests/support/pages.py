"""Pages and a conversation for tests of research."""

import io

from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

POOLS = """<html><head><title>Connection pools</title></head><body><nav><a href="/">Home</a></nav><article>
<h1>Connection pools</h1>
<p>A client reuses connections, which saves a handshake on every request after the first.
A pool holds at most 100 connections by default.</p>
<p>When every connection is in use, a request waits until one is returned, and fails after five seconds.
A streamed response keeps its connection until it is closed.</p>
<pre>limits = Limits(max_connections=100)</pre>
<p>Raise the limit only after checking that connections are being returned to the pool.</p>
</article></body></html>"""

RUST_TALK = [
    "My Rust service panics when the config file is missing.",
    "In Rust, return a Result instead:\n```rust\nfn load() -> Result<Config, io::Error> { todo!() }\n```",
]


def pdf(*texts, password=None):
    def names(**fields):
        return DictionaryObject(
            {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in fields.items()}
        )

    writer, file = PdfWriter(), io.BytesIO()
    for text in texts:
        page, drawing = writer.add_blank_page(300, 300), ContentStream(None, writer)
        drawing.set_data(f"BT /F1 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = names(
            Font=names(F1=names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica"))
        )
        page.replace_contents(drawing)
    writer.add_metadata({"/Title": "Tide report"})
    if password:
        writer.encrypt(password, algorithm="AES-256")
    writer.write(file)
    return file.getvalue()
