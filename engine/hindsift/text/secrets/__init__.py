"""The one secret detector. Use it through `hindsift.text.masking`."""
