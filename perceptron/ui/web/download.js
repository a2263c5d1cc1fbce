// Saves the bytes that it is given, once.
export default function ({ data, parentElement: root }) {
  const anchor = root.querySelector("a");
  if (anchor.href) return;
  const address = URL.createObjectURL(new Blob([data]));
  anchor.href = address;
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
