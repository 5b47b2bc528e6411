import regression_core as rc


def test_a_full_stop_after_a_word_is_a_spelling():
    frame = rc.read_table(
        "side,y\nnorth,1\nnorth,2\nnorth.,3\n北区,4\n北区,5\n北区。,6\nv1.,7\nv1,8\n".encode()
    )
    assert frame["side"].cat.categories.tolist() == ["north", "v1", "v1.", "北区"]
