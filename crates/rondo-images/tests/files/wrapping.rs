//! An app's provider around the built-in ones.

use std::sync::mpsc;

use tempfile::tempdir;

use crate::*;

fn scrambled(bytes: Vec<u8>) -> Vec<u8> {
    bytes.into_iter().map(|byte| byte ^ 0x55).collect()
}

#[test]
fn a_wrapper_transforms_the_bytes_of_a_file_or_falls_back_on_another_provider() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("present"), scrambled(solid(RED))).unwrap();
    for (name, wanted) in [("present", RED), ("missing", BLUE)] {
        let source = wrapped(&folder.path().join(name), |file, delivery| {
            file.provide(delivery.intercept(|answer, delivery| match answer.and_then(ImageData::into_bytes) {
                Ok(bytes) => delivery.complete(Ok(ImageData::from_bytes(scrambled(bytes)))),
                Err(_) => BytesProvider::new(solid(BLUE)).provide(delivery),
            }));
        });
        assert_eq!(color(&ImageLoader::new(), source), wanted);
    }
}

#[test]
fn a_panic_on_either_side_of_an_interception_fails_that_load() {
    let inside = wrapped(Path::new("a"), |_, delivery| {
        let _inner = delivery.intercept(|_, _| panic!("the handler"));
        panic!("the provider");
    });
    let in_handler = wrapped(Path::new("b"), |file, delivery| file.provide(delivery.intercept(|_, _| panic!("it"))));
    for source in [inside, in_handler] {
        assert!(matches!(load(&ImageLoader::new(), tile(source, 8)).unwrap_err().kind(), ImageErrorKind::Panicked(_)));
    }
}

#[test]
fn cancelling_reaches_the_inner_provider_and_spares_the_handler() {
    let (loader, (sender, deliveries), (called, calls)) = (ImageLoader::new(), mpsc::channel(), mpsc::channel());
    let source = wrapped(Path::new("a"), move |_, delivery| {
        let called = called.clone();
        sender.send(delivery.intercept(move |_, _| called.send(()).unwrap())).unwrap();
    });
    let task = loader.prefetch(tile(source, 8));
    let inner = deliveries.recv_timeout(PATIENCE).unwrap();
    drop(task);
    assert!(inner.is_cancelled());
    drop(inner);
    assert!(calls.try_recv().is_err());
}
