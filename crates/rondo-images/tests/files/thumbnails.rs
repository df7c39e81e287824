//! Thumbnails from one launch to the next.

use std::fs::File;
use std::sync::Mutex;

use tempfile::tempdir;

use crate::*;

#[test]
fn a_second_launch_has_the_same_pixels_without_a_decode() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.png");
    let mut random = fastrand::Rng::with_seed(1);
    image::RgbaImage::from_fn(90, 70, |_, _| image::Rgba(random.u32(..).to_le_bytes())).save(&path).unwrap();
    let requests = |source: ImageSource| {
        let fit = ImageRequest::new(&source, PixelSize::new(30, 30), ContentMode::Fit);
        [tile(&source, 30), tile(&source, 31), fit, tile(&source, 99).for_display(), tile(&source, 99)]
    };
    let (plain, first) = (ImageLoader::new(), launch(folder.path()));
    let decoded = requests((&path).into()).map(|request| load(&plain, request).unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "there is no cache until a folder is named");
    assert_eq!(requests((&path).into()).map(|request| load(&first, request).unwrap()), decoded);
    drop(first);

    let second = launch(folder.path());
    let unreadable = wrapped(&path, |_, delivery| drop(delivery));
    assert_eq!(requests(unreadable).map(|request| load(&second, request).unwrap()), decoded);
    assert_eq!((statistics(&second).hits, statistics(&second).writes), (5, 0));
}

#[test]
fn a_file_that_is_replaced_with_the_same_length_and_time_or_removed_is_not_served() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.bmp");
    for wanted in [RED, BLUE, RED, BLUE] {
        file_of(wanted, path.clone());
        File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let loader = launch(folder.path());
        assert_eq!((color(&loader, &path), statistics(&loader).writes), (wanted, 1));
    }
    fs::remove_file(&path).unwrap();
    assert!(load(&launch(folder.path()), tile(&path, 60)).is_err());
}

#[test]
fn a_file_that_changes_during_its_decode_leaves_no_thumbnail() {
    let folder = tempdir().unwrap();
    let path = file_of(RED, folder.path().join("a.bmp"));
    let changing = wrapped(&path, |file, delivery| {
        let old = fs::read(file.path()).unwrap();
        fs::write(file.path(), solid(BLUE)).unwrap();
        delivery.complete(Ok(ImageData::from_bytes(old)));
    });
    let loader = launch(folder.path());
    assert_eq!((color(&loader, changing), statistics(&loader).writes), (RED, 0));
    assert_eq!(color(&launch(folder.path()), &path), BLUE);
}

#[cfg(unix)]
#[test]
fn a_link_that_is_retargeted_shows_its_new_file() {
    let folder = tempdir().unwrap();
    let (link, running) = (folder.path().join("link"), launch(folder.path()));
    let files = [RED, BLUE].map(|color| (color, file_of(color, folder.path().join(color.to_string()))));
    for (wanted, file) in files {
        std::os::unix::fs::symlink(file, &link).unwrap();
        assert_eq!([color(&launch(folder.path()), &link), color(&running, &link)], [wanted; 2]);
        fs::remove_file(&link).unwrap();
    }
}

#[test]
fn invalidate_removes_every_size_of_its_source_and_no_other() {
    let folder = tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| file_of(RED, folder.path().join(name)));
    let hits = || {
        let loader = launch(folder.path());
        for request in [tile(&a, 8), tile(&a, 9), tile(&b, 8)] {
            load(&loader, request).unwrap();
        }
        statistics(&loader).hits
    };
    assert_eq!([hits(), hits()], [0, 3]);
    launch(folder.path()).invalidate(&(&a).into());
    assert_eq!(hits(), 1);
}

#[test]
fn a_picture_does_not_wait_for_its_write_but_quitting_does() {
    let folder = tempdir().unwrap();
    let [a, b] = ["a", "b"].map(|name| file_of(RED, folder.path().join(name)));
    color(&launch(folder.path()), &a);
    let lock = File::open(folder.path().join("rondo-images-v1/usage")).unwrap();
    lock.lock().unwrap();
    let loader = launch(folder.path());
    let cache = loader.disk_cache().unwrap();
    assert_eq!((color(&loader, &b), cache.statistics().writes), (RED, 0));
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(100));
        lock.unlock()
    });
    drop(loader);
    assert_eq!(cache.statistics().writes, 1);
}

#[test]
fn what_a_provider_chose_for_a_small_size_is_not_taken_for_all_that_it_has() {
    let (folder, asked) = (tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let log = asked.clone();
    let source = wrapped(&file_of(RED, folder.path().join("a")), move |_, delivery| {
        let size = delivery.size();
        log.lock().unwrap().push(size.width);
        delivery.complete(Ok(Bitmap::new(size, vec![RED; size.area()]).into()));
    });
    load(&launch(folder.path()), tile(&source, 8).for_display()).unwrap();
    let second = launch(folder.path());
    for side in [8, 16] {
        load(&second, tile(&source, side).for_display()).unwrap();
    }
    assert_eq!(*asked.lock().unwrap(), [8, 16]);
}
