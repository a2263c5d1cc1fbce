import colorsys
import io

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageDraw

from perceptron import InputError, measure_fruit
from perceptron.core.paths import DATA_FOLDER
from perceptron.sources.fruit import examine_fruit
from scripts import draw_fruit
from scripts.draw_fruit import FRUIT, draw

PEAR = draw_fruit.draw(*draw_fruit.FRUIT[-1])


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def disc(background, colour=(60, 170, 40), mode="RGB"):
    image = Image.new(mode, (500, 400), background)
    ImageDraw.Draw(image).ellipse((120, 70, 380, 330), fill=colour)
    return image


def test_the_courses_photos_give_its_table(reference):
    measured = np.array(
        [measure_fruit(photo) for photo in sorted((reference / "lab").glob("*.jpg"))]
    )
    worst = np.abs(measured - np.loadtxt(reference / "lab" / "Data.txt", delimiter=",")[:, :2]).max(
        axis=0
    )
    assert worst[0] < 0.001
    assert worst[1] < 0.002


def test_the_built_in_fruit_is_what_the_script_draws():
    drawn, shipped = (
        np.loadtxt(text.splitlines()[1:], delimiter=",", usecols=(0, 1))
        for text in (draw_fruit.table(), (DATA_FOLDER / "fruit.csv").read_text())
    )
    assert drawn == pytest.approx(shipped, abs=0.002)


@pytest.mark.parametrize("colour", [(60, 170, 40), (200, 20, 60), (220, 180, 30), (40, 60, 200)])
def test_a_disc_is_round_and_has_its_colours_hue(colour):
    hue, roundness = measure_fruit(saved(disc("white", colour)))
    assert hue == pytest.approx(colorsys.rgb_to_hsv(*colour)[0])
    assert roundness == pytest.approx(1, abs=0.02)


def test_transparency_counts_as_white():
    assert measure_fruit(saved(disc((0, 0, 0, 0), mode="RGBA"))) == measure_fruit(
        saved(disc("white"))
    )


def test_paper_that_the_camera_shows_as_uneven_grey_is_background():
    shading = np.linspace(0.72, 0.9, 500)[None, :, None]
    photo = Image.fromarray((np.asarray(disc((255, 250, 240))) * shading).astype(np.uint8))
    assert measure_fruit(saved(photo, "JPEG")) == pytest.approx(
        measure_fruit(saved(disc("white"))), abs=0.03
    )


def test_a_large_rotated_phone_photo_measures_like_the_small_one():
    photo, tags = Image.new("RGB", (3000, 4000), "white"), Image.Exif()
    photo.paste(Image.open(io.BytesIO(PEAR)).resize((3000, 3000)), (0, 500))
    tags[0x0112] = 6
    fruit = examine_fruit(saved(photo.rotate(90, expand=True), "JPEG", exif=tags))
    assert fruit.photo.height > fruit.photo.width
    assert (fruit.hue, fruit.roundness) == pytest.approx(measure_fruit(PEAR), abs=0.03)


@pytest.mark.parametrize(
    ("photo", "cause"),
    [
        (saved(Image.new("RGB", (400, 400), "white")), "No fruit"),
        (saved(Image.new("RGB", (400, 400), (200, 200, 200))), "No fruit"),
        (saved(Image.new("RGB", (1, 900), "red")), "not light"),
        (saved(disc("black")), "not light"),
        (saved(Image.new("1", (9000, 9000))), "megapixels"),
        (PEAR[:500], "cannot be read"),
        (b"not a picture", "cannot be read"),
        ("no such file.jpg", "No such file"),
    ],
    ids=range(8),
)
def test_a_picture_without_a_fruit_gets_a_message(photo, cause):
    with pytest.raises(InputError, match=cause):
        measure_fruit(photo)


def test_of_two_fruits_only_the_larger_is_measured():
    apple, pear = (Image.open(io.BytesIO(draw(*FRUIT[i]))).convert("RGB") for i in (0, 10))
    both, photo = Image.new("RGB", (apple.width + 220, apple.height), "white"), io.BytesIO()
    both.paste(apple)
    both.paste(pear.resize((200, 200)), (apple.width, 50))
    both.save(photo, "PNG")
    fruit = examine_fruit(photo.getvalue())
    assert fruit.others == 1
    assert (fruit.hue, fruit.roundness) == pytest.approx(measure_fruit(draw(*FRUIT[0])))


def test_a_heic_photo_is_told_what_it_is():
    photo = io.BytesIO()
    pillow_heif.from_pillow(Image.new("RGB", (64, 64), "red")).save(photo)
    with pytest.raises(InputError, match=r"HEIC.*Export it as JPEG"):
        measure_fruit(photo.getvalue())
