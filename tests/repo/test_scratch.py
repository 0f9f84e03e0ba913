from assay.repo.scratch import scratch_repository


def test_a_commit_starts_no_maintenance_that_could_outlive_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_TRACE", str(trace := tmp_path / "trace"))
    with scratch_repository() as scratch:
        scratch.commit()
    assert "git commit" in trace.read_text()
    assert "git maintenance" not in trace.read_text()
