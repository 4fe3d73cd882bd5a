"""Text in English and Chinese: folding, words, Markdown, URLs and secret masking."""
