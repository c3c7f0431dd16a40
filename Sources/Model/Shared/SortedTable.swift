/// Values by key, found by halving. It stands in for `Dictionary`, which waits for the kernel's
/// random numbers, and those can take seconds in early boot.
package struct SortedTable<Key: Comparable, Value> {
  package private(set) var keys: [Key] = []
  /// The values in the order of their keys. They may be changed in place, but not added or removed.
  package var values: [Value] = []

  package init() {}

  /// The place of a key's value in `values`, which holds until a key is added or removed.
  package func index(of key: Key) -> Int? {
    let place = place(for: key)
    return place < keys.count && keys[place] == key ? place : nil
  }

  package subscript(key: Key) -> Value? {
    get { index(of: key).map { values[$0] } }
    set {
      if let index = index(of: key) {
        guard let newValue else {
          keys.remove(at: index)
          values.remove(at: index)
          return
        }
        values[index] = newValue
      } else if let newValue {
        let place = place(for: key)
        keys.insert(key, at: place)
        values.insert(newValue, at: place)
      }
    }
  }

  /// The index of the first key that is not below `key`.
  private func place(for key: Key) -> Int {
    var low = 0
    var high = keys.count
    while low < high {
      let middle = (low + high) / 2
      if keys[middle] < key { low = middle + 1 } else { high = middle }
    }
    return low
  }
}

extension SortedTable: Sendable where Key: Sendable, Value: Sendable {}
extension SortedTable: Equatable where Value: Equatable {}
