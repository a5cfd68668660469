/** Every request holds the whole history, which never changes, so each piece of it is worked on only once. */
export function memo<Piece extends object, Result extends object | boolean | null>(
  work: (piece: Piece) => Result,
): (piece: Piece) => Result {
  const results = new WeakMap<Piece, Result>();
  return (piece) => {
    let result = results.get(piece);
    if (result === undefined) {
      result = work(piece);
      results.set(piece, result);
    }
    return result;
  };
}
