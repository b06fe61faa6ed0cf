"""Link analysis. A graph is a square sparse matrix whose entry [i, j] weighs the link from page i to page j."""
