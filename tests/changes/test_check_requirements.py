"""`check` on types that lack a method which a supertype requires. `HERE` marks each."""

import pytest

from tests.changes.marked import marked_lines, versions

TREES = {
    "Python": """
=== base.py
from abc import ABC, abstractmethod
class Store(ABC):
    @abstractmethod
    def load(self): ...
<|    @abstractmethod>
<|    def save(self): ...>
class Loose:
<|    @abstractmethod>
    def save(self): ...
=== use.py
from base import Loose, Store
from library import Client
class Disk(Store): # HERE
    def load(self): ...
class Cached(Store):
    def load(self): ...
class Fast(Cached):
    def save(self): ...
class Assigned(Store):
    load = save = print
class Remote(Client, Store):
    def load(self): ...
class Free(Loose): ...
class NeverWhole(Store):
    pass
=== test_base.py
from base import Store
<|class Half(Store): ...>
<|def test_half(raises): raises(TypeError, Half)>
""",
    "Java": """
=== Store.java
interface Store { void load(); <|int size();> <|default void flush() {}> <|String toString();> }
=== Disk.java
class Disk implements Store, Runnable { // HERE
  public void load() {}
  public void run() {}
}
=== Base.java
abstract class Base implements Store { public void load() {} }
=== Memory.java
class Memory extends Base { // HERE
}
=== Listed.java
class Listed extends library.Rows implements Store { public void load() {} }
=== Pair.java
record Pair(int size) implements Store { public void load() {} }
=== Made.java
@Data
class Made implements Store { public void load() {} }
""",
    "Kotlin": """
=== a.kt
interface Store {
    fun load()
    <|fun save()>
}
class Disk : Store { // HERE
    override fun load() {}
}
object Null : Store { // HERE
    override fun load() {}
}
class Proxy(inner: Store, done: () -> Unit = {}) : Store by inner
sealed class Kind : Store
""",
    "C#": """
=== a.cs
interface IStore { void Load(); <|void Save();> }
class Disk : IStore, IDisposable { // HERE
  public void Load() {}
}
class Hidden : IStore { void IStore.Load() {} <|void IStore.Save() {}> }
partial class Generated : IStore { public void Load() {} }
class Remote : Client, IStore { public void Load() {} }
""",
    "PHP": """
=== a.php
<?php
interface Store { function load(); <|function save();> }
trait Saves { function Save() {} }
class Disk implements Store { // HERE
  function load() {}
}
class Alike extends \\Library\\Store implements Store { function load() {} }
class Both implements Store { use Saves; function load() {} }
class Remote implements Store { use \\Library\\Calls; function load() {} }
""",
    "TypeScript": """
=== a.ts
export interface Store { load(): void; <|save(): void;> <|flush?(): void;> }
export abstract class Job { <|abstract run(): void;> }
=== b.ts
import { Job, Store } from './a';
class Disk implements Store { // HERE
  load() {}
}
class Field implements Store { load() {} <|save = load;> }
class Mail extends Job {} // HERE
export const mixed = () => class extends Job {};
class Some implements Partial< Store > {}
interface Merged extends Store {}
class Merged implements Store {}
=== c.ts
import { Store } from './a';
class Quoted implements Store { load() {} <|['save']() {}> }
""",
    "Swift": """
=== a.swift
protocol Store {
    func load()
    <|func save()>
    <|func flush()>
    <|#if os(iOS)>
    <|func share()>
    <|#endif>
}
extension Store { <|func flush() {}> }
struct Disk: Store { // HERE
    func load() {}
}
struct Apart: Store { func load() {} }
extension Apart { <|func save() {}> }
""",
    "Rust": """
=== src/lib.rs
mod disk;
pub trait Store {
    fn load(&self);
    <|fn save(&self);>
    <|fn flush(&self) {}>
    <|#[cfg(feature = "x")]>
    <|/// Only at times.>
    <|fn extra(&self);>
}
=== src/disk.rs
use crate::Store;
struct Disk;
struct Made;
impl Store for Disk { // HERE
    fn load(&self) {}
}
impl Store for Made {
    forward!();
}
""",
    "a new class, and one that drops a method": """
=== Store.java
interface Store { void load(); }
=== Base.java
abstract class Base implements Store { <public void load() {}|> }
=== Disk.java
class Disk extends Base {} // HERE
=== Fresh.java
<|class Fresh implements Store { public void read() {} } // HERE>
""",
    "implementations with the old parameters": """
=== a.cs
interface IStore { void Load(<|int n>); }
class Disk : IStore {
  public void Load() {} // HERE
}
=== a.swift
protocol Store { func load(<|n: Int>) }
struct Disk: Store {
    func load() {} // HERE
}
struct Tape: Store { func load() {} }
extension Tape { <|func load(n: Int) {}> }
""",
    "a renamed method is reported once": """
=== Store.java
interface Store { void <load|read>(); }
=== Disk.java
class Disk implements Store {
  @Override public void load() {} // HERE
}
""",
}


@pytest.mark.parametrize("name", TREES)
def test_a_type_that_lacks_a_required_method_is_found(change, tmp_path, name):
    findings = change(*versions(TREES[name])).check().findings
    assert sorted((one.file, one.line) for one in findings) == marked_lines(tmp_path, TREES[name])


def test_the_message_names_the_method_and_who_asks_for_it(change):
    finding, _ = change(*versions(TREES["Java"])).check().findings
    assert (finding.rule, finding.message) == (
        "missing",
        "Disk lacks `size`, which Store (Store.java) requires",
    )
