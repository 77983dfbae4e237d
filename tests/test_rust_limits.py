"""Rust calls that cannot be settled stay in sight, and a file is described by its own doc."""

import pytest

from indexer.index import Index
from tests.support import write_tree


def crate(root, source):
    manifest = '=== Cargo.toml\n[package]\nname = "demo"\nedition = "2021"\n'
    return Index(write_tree(root, f"{manifest}=== src/lib.rs\n{source}"))


def callers(index, name):
    (called,) = index.callers(name).definitions
    return {one.line: one.confidence for one in called.callers}


def test_a_call_in_a_macro_body_follows_its_imports_or_is_possible(tmp_path):
    source = """mod a { pub fn work() {} }
macro_rules! listed { () => {{ use $crate::a::{work}; work() }} }
macro_rules! renamed { () => {{ use $crate::{a::{self as b, work as go}};
    go();
    b::work() }} }
macro_rules! starred { () => {{ use $crate::a::*; work() }} }
macro_rules! qualified { () => { elsewhere::work() } }
macro_rules! standard { () => { std::thread::work() } }
"""
    assert callers(crate(tmp_path, source), "a.work") == {
        2: "exact",
        4: "exact",
        5: "exact",
        6: "possible",
        7: "possible",
    }


@pytest.mark.parametrize(
    ("heading", "doc"),
    [
        ("// A note.\n//! The doc.\n", "The doc."),
        ("//! A sentence that is\n//! wrapped. Another.\n", "A sentence that is wrapped."),
        ("//! A title\n//!\n//! More.\n", "A title"),
        ("#![cfg(unix)]\n// Why.\n#![allow(unused)]\n\n//! The doc.\n", "The doc."),
        ("// Copyright Someone\n//! The doc.\n", "The doc."),
        ("// A note.\n/*! The doc. */\n", "The doc."),
        ("// A plain\n// comment.\n", "A plain comment."),
        ("#![cfg(unix)] // Why.\n", ""),
    ],
)
def test_a_file_is_described_by_its_module_doc(tmp_path, heading, doc):
    records = crate(tmp_path, f"{heading}\nuse std::io;\n").export()
    assert [one["doc"] for one in records if one.get("id") == "src/lib.rs"] == [doc]


def test_a_method_of_a_static_that_a_macro_declares_is_possible(tmp_path):
    source = """struct Key;
impl Key { fn with(&self) {} fn get(&self) {} }
task_local! { static PARSED: u32 = 0; }
scoped!(static UNPARSED: u32);
static PLAIN: u32 = 0;
fn run() {
    PARSED.with(|_| ()); PARSED.get();
    UNPARSED.with(|_| ()); UNPARSED.get();
    PLAIN.with(|_| ()); PLAIN.get();
}
"""
    index = crate(tmp_path, source)
    assert callers(index, "Key.with") == callers(index, "Key.get") == {7: "possible", 8: "possible"}


def test_what_a_task_gives_back_keeps_its_callers(tmp_path):
    source = """use std::future::Future;
mod stub {
    cfg_rt! { pub use crate::task::Task; }
    cfg_not_rt! {
        pub struct Task<R>(R);
        impl<R> std::future::Future for Task<R> { type Output = Result<R, std::io::Error>; }
    }
}
mod task {
    pub struct Failure;
    impl Failure { pub fn into_panic(self) {} pub fn close(self) {} }
    pub struct Task<T>(T);
    impl<T> std::future::Future for Task<T> { type Output = Result<T, Failure>; }
}
fn spawn<F: Future>(future: F) -> task::Task<F::Output> { todo!() }
async fn run() {
    spawn(async {}).await.unwrap_err().into_panic();
    spawn(async { task::Failure }).await.unwrap().close();
}
"""
    index = crate(tmp_path, source)
    assert callers(index, "into_panic") == {17: "exact"}
    assert callers(index, "close") == {18: "possible"}


def test_a_method_that_an_outside_type_also_has_is_possible(tmp_path):
    source = """trait Kill { fn kill(&mut self); }
impl Kill for std::process::Child {
    fn kill(&mut self) { self.kill(); }
}
"""
    assert callers(crate(tmp_path, source), "Child.kill") == {3: "possible"}
