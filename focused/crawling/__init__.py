"""The loop: judge, learn, score, commit, choose."""
