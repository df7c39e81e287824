//! A set of rows that is cheap to copy and to edit, however scattered the rows are.
//!
//! The set is divided into blocks, each with runs that count from the block's first row. An edit rebuilds the few
//! blocks that it cuts, and only gives the others a new first row. Copies share their blocks. For `n` runs, an edit or
//! a copy therefore takes about `√n` steps.

use std::ops::Range;
use std::sync::Arc;

use super::row_map::RowMap;

const LEAST_BLOCK_SIZE: usize = 64;

/// Adjacent rows of the set.
#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    len: usize,
    /// The [number](RowSet::numbered) of the first row. The others count on from it.
    number: Option<usize>,
}

impl Piece {
    fn end(self) -> usize {
        self.start + self.len
    }

    fn is_continued_by(self, next: Self) -> bool {
        next.start == self.end() && next.number == self.number.map(|number| number + self.len)
    }
}

/// Never empty. Its first piece starts at 0.
#[derive(Clone)]
struct Block {
    first_row: usize,
    /// The number of rows in `pieces`.
    len: usize,
    pieces: Arc<Vec<Piece>>,
}

impl Block {
    /// `pieces` count from row 0.
    fn new(pieces: impl Iterator<Item = Piece>) -> Option<Self> {
        let mut pieces: Vec<_> = pieces.collect();
        let first_row = pieces.first()?.start;
        pieces.iter_mut().for_each(|piece| piece.start -= first_row);
        Some(Self { first_row, len: pieces.iter().map(|piece| piece.len).sum(), pieces: Arc::new(pieces) })
    }

    /// From its first row to its last.
    fn span(&self) -> Range<usize> {
        self.first_row..self.first_row + self.pieces.last().map_or(0, |piece| piece.end())
    }

    /// The parts of its pieces that lie in `rows`, counted from row 0.
    fn pieces_in(&self, rows: Range<usize>) -> impl Iterator<Item = Piece> {
        let first = self.pieces.partition_point(|piece| self.first_row + piece.end() <= rows.start);
        self.pieces[first..].iter().map_while(move |piece| {
            let start = self.first_row + piece.start;
            let part = start.max(rows.start)..(start + piece.len).min(rows.end);
            let number = piece.number.map(|number| number + (part.start - start));
            (!part.is_empty()).then_some(Piece { start: part.start, len: part.len(), number })
        })
    }

    fn append(&mut self, next: &Self) {
        let pieces = Arc::make_mut(&mut self.pieces);
        for piece in next.pieces.iter() {
            let piece = Piece { start: piece.start + (next.first_row - self.first_row), ..*piece };
            match pieces.last_mut() {
                Some(last) if last.is_continued_by(piece) => last.len += piece.len,
                _ => pieces.push(piece),
            }
        }
        self.len += next.len;
    }
}

#[derive(Clone, Default)]
pub(crate) struct RowSet {
    /// In the order of their rows.
    blocks: Vec<Block>,
}

impl RowSet {
    /// `ranges` must be ascending, apart and not empty.
    pub(super) fn new(ranges: &[Range<usize>]) -> Self {
        Self::from_pieces(ranges.iter().map(|rows| Piece { start: rows.start, len: rows.len(), number: None }))
    }

    /// The same rows, numbered from 0 in their present order. Each keeps its number wherever it moves.
    pub(super) fn numbered(&self) -> Self {
        Self::from_pieces(self.runs().scan(0, |passed, rows| {
            *passed += rows.len();
            Some(Piece { start: rows.start, len: rows.len(), number: Some(*passed - rows.len()) })
        }))
    }

    fn from_pieces(pieces: impl Iterator<Item = Piece>) -> Self {
        let pieces: Vec<_> = pieces.collect();
        let chunks = pieces.chunks(block_size(pieces.len()));
        Self { blocks: chunks.filter_map(|chunk| Block::new(chunk.iter().copied())).collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.blocks.iter().map(|block| block.len).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(crate) fn contains(&self, row: usize) -> bool {
        self.pieces_in(row..row.saturating_add(1)).next().is_some()
    }

    /// Ascending. One run may end where the next starts.
    pub(super) fn runs(&self) -> impl DoubleEndedIterator<Item = Range<usize>> {
        self.blocks.iter().flat_map(|block| {
            block.pieces.iter().map(|piece| block.first_row + piece.start..block.first_row + piece.end())
        })
    }

    /// The [number](Self::numbered) and the index of each row of the set that lies in `rows`.
    pub(super) fn numbers_in(&self, rows: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
        self.pieces_in(rows).filter_map(|piece| Some((piece.number?..).zip(piece.start..piece.end()))).flatten()
    }

    /// Moves the rows to where `map` says they are, and drops those that are gone.
    pub(super) fn follow(&mut self, map: &RowMap) {
        let size = block_size(self.blocks.iter().map(|block| block.pieces.len()).sum());
        let mut moved = Vec::with_capacity(self.blocks.len() + 2);
        for block in std::mem::take(&mut self.blocks) {
            let span = block.span();
            if let Some(whole) = map.within(span.clone()).next().filter(|run| run.len == span.len()) {
                moved.push(Block { first_row: whole.to, ..block });
                continue;
            }
            moved.extend(map.within(span).filter_map(|run| {
                let part = Block::new(block.pieces_in(run.from..run.from + run.len))?;
                Some(Block { first_row: run.to + (part.first_row - run.from), ..part })
            }));
        }
        moved.sort_by_key(|block| block.first_row);
        moved.dedup_by(|next, kept| {
            let fits = kept.pieces.len() + next.pieces.len() <= size;
            if fits {
                kept.append(next);
            }
            fits
        });
        self.blocks = moved;
    }

    fn pieces_in(&self, rows: Range<usize>) -> impl Iterator<Item = Piece> {
        let Range { start, end } = rows;
        let first = self.blocks.partition_point(|block| block.span().end <= start);
        let touched = self.blocks[first..].iter().take_while(move |block| block.first_row < end);
        touched.flat_map(move |block| block.pieces_in(start..end))
    }
}

/// How many pieces a block may have in a set of so many.
fn block_size(pieces: usize) -> usize {
    (4 * pieces.isqrt()).max(LEAST_BLOCK_SIZE)
}

#[cfg(test)]
mod tests {
    use super::super::edit::Edit;
    use super::*;

    fn every_other_row(count: usize) -> RowSet {
        RowSet::new(&Vec::from_iter((0..count).step_by(2).map(|row| row..row + 1))).numbered()
    }

    #[test]
    fn agrees_with_a_plain_vector_through_random_edits() {
        for seed in 0..10 {
            let (mut random, mut set) = (fastrand::Rng::with_seed(seed), every_other_row(2000));
            let mut model: Vec<_> = (0..2000).map(|row| (row % 2 == 0).then_some(row / 2)).collect();
            for _ in 0..100 {
                let (count, length) = (model.len(), random.usize(..model.len() / 8));
                let [at, to] = [(); 2].map(|()| random.usize(..=count - length));
                let edit = match random.u8(..3) {
                    0 => Edit::Insert(at..at + length),
                    1 => Edit::Remove(at..at + length),
                    _ => Edit::Move { rows: at..at + length, to },
                };
                let (removed, inserted) = edit.steps();
                let mut taken: Vec<_> = model.drain(removed).collect();
                taken.resize(inserted.len(), None);
                model.splice(inserted.start..inserted.start, taken);
                set.follow(&edit.map(count));

                let expected: Vec<_> =
                    model.iter().zip(0..).filter_map(|(number, row)| Some(((*number)?, row))).collect();
                assert_eq!(Vec::from_iter(set.numbers_in(0..usize::MAX)), expected, "seed {seed}");
                assert_eq!(set.len(), expected.len(), "seed {seed}");
                assert_eq!(set.contains(at), model.get(at).is_some_and(Option::is_some), "seed {seed}");
            }
        }
    }

    #[test]
    fn each_of_many_removals_rebuilds_only_a_small_part_of_a_scattered_set() {
        let (mut random, mut set) = (fastrand::Rng::with_seed(1), every_other_row(200_000));
        for count in (199_000..200_000).rev() {
            let (before, row) = (set.clone(), random.usize(..count));
            set.follow(&Edit::Remove(row..row + 1).map(count + 1));
            let shared: std::collections::HashSet<_> = before.blocks.iter().map(|it| Arc::as_ptr(&it.pieces)).collect();
            let rebuilt = set.blocks.iter().filter(|block| !shared.contains(&Arc::as_ptr(&block.pieces)));
            let work = set.blocks.len() + rebuilt.map(|block| block.pieces.len()).sum::<usize>();
            assert!(work < 3000, "{work} steps for 100,000 runs");
        }
    }

    #[test]
    fn a_run_without_numbers_stays_one_piece_through_removals() {
        let mut set = RowSet::new(std::slice::from_ref(&(0..1000)));
        (0..400).for_each(|row| set.follow(&Edit::Remove(row..row + 1).map(1000 - row)));
        assert_eq!((set.runs().count(), set.len()), (1, 600));
    }
}
