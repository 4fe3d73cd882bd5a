"""A page and a conversation for tests of research."""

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
