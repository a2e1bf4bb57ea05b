import cflesson as cf


def test_alt_text_covers_what_the_picture_covers():
    matrix = cf.rating_matrix(cf.datasets.fitting_room())
    picture = cf.figures.grid(matrix, "Hidden", ask=[("Alice", "Lace Bodysuit")])
    assert "Alice: 5, question mark, 4, blank." in picture.alt
