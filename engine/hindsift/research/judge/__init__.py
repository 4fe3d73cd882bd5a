"""The optional judge: the user's own language model, on any endpoint that speaks OpenAI's chat protocol."""
