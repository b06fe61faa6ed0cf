from focused.records.evidence import EvidenceRow


def test_each_host_s_best_is_among_the_topic_s_waiting_links(store):
    links = [("a", 0.2, True), ("a", 0.7, True), ("a", 0.9, False), ("b", 0.5, False), ("c", -1.0, True)]
    rows = [EvidenceRow(key, host, score, 0, waiting, b"") for key, (host, score, waiting) in enumerate(links)]
    with store.write() as db:
        db.evidence.save("birds", rows)
        db.evidence.save("trains", [EvidenceRow(9, "b", 1.0, 0, True, b"")])
        assert db.evidence.best_by_host("birds") == {"a": (0, 0.7), "c": (0, -1.0)}
        db.evidence.save("birds", [EvidenceRow(8, "a", 0.0, 0, True, b"", tier=2)])
        assert db.evidence.best_by_host("birds")["a"] == (2, 0.0)
        assert db.evidence.best_by_host("boats") == {}
