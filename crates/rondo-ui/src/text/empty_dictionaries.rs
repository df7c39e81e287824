//! Word lists with no words in them, for parley.
//!
//! parley finds the words and line breaks of all that it shapes, but Rondo finds its own and never reads parley's. With
//! real dictionaries that work is slow, and links 2 MB of Chinese and Japanese words into apps that select no text. With
//! none at all, a debug build prints a warning for each string in such a language.

use std::sync::LazyLock;

use icu_provider::{DataError, DataMarker, DataPayload, DataProvider, DataRequest, DataResponse};
use icu_segmenter::provider::UCharDictionaryBreakData;

/// In ICU's format for tries, a node that has no children.
const LEAF: u16 = 0x8000;

static EMPTY: LazyLock<UCharDictionaryBreakData<'static>> =
    LazyLock::new(|| UCharDictionaryBreakData { trie_data: [LEAF].into_iter().collect() });

pub(super) struct EmptyDictionaries;

impl<M: DataMarker<DataStruct = UCharDictionaryBreakData<'static>>> DataProvider<M> for EmptyDictionaries {
    fn load(&self, _: DataRequest<'_>) -> Result<DataResponse<M>, DataError> {
        Ok(DataResponse { metadata: Default::default(), payload: DataPayload::from_static_ref(&*EMPTY) })
    }
}
