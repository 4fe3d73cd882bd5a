"""The panel beside a transcript that lists what its session changed, asked and used."""
