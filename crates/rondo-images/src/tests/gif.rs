//! A GIF's first frame, and its place on the canvas.

use gif::Frame;

use super::support::*;

#[test]
fn an_animation_shows_its_first_frame() {
    let frames = [255, 0].map(|index| Frame::from_indexed_pixels(4, 4, [index; 16], None));
    assert_eq!(*load(fit(bytes(&gif_of((4, 4), frames)), 4)).unwrap(), solid(4, RED));
}

#[test]
fn a_frame_lies_on_a_transparent_canvas_and_is_cut_to_it() {
    const SEE_THROUGH: u8 = 7;
    let (width, height) = (5, 11);
    for (left, top) in [(0, 0), (2, 3), (6, 12), (20, 1), (1, 20)] {
        for interlaced in [false, true] {
            let passes = if interlaced { &[(0, 8), (4, 8), (2, 4), (1, 2)][..] } else { &[(0, 1)] };
            let rows = passes.iter().flat_map(|&(first, step)| (first..height).step_by(step));
            let indices: Vec<_> = rows.flat_map(|y| (0..width).map(move |x| (y * width + x) as u8)).collect();
            let frame = Frame::from_indexed_pixels(width, height, indices, Some(SEE_THROUGH));
            let bitmap = load(fit(bytes(&gif_of((9, 16), [Frame { left, top, interlaced, ..frame }])), 16)).unwrap();

            let expected = |x: u16, y: u16| {
                let x = x.checked_sub(left).filter(|&x| x < width)?;
                let index = (y.checked_sub(top).filter(|&y| y < height)? * width + x) as u8;
                (index != SEE_THROUGH).then_some(u32::from_be_bytes([255, index, 0, 255 - index]))
            };
            let expected: Vec<_> = (0..9 * 16).map(|nth| expected(nth % 9, nth / 9).unwrap_or(0)).collect();
            assert_eq!(bitmap.pixels(), expected, "at {left}, {top}, interlaced: {interlaced}");
        }
    }
}
