// Keeps the link's files in this tab, which forgets them when it closes.
// Each is [name, packed content], under the reference that the link gives it.
const handedBack = new Set();

function keep(files) {
  for (const [reference, file] of Object.entries(files)) {
    if (!(reference in sessionStorage)) sessionStorage.setItem(reference, JSON.stringify(file));
  }
}

export default function ({ data, setTriggerValue }) {
  try {
    const found = data.wanted.filter((each) => each in sessionStorage && !handedBack.has(data.visit + each));
    for (const each of found) handedBack.add(data.visit + each);
    if (found.length) setTriggerValue("found", found.map((each) => JSON.parse(sessionStorage.getItem(each))));
    try {
      keep(data.keep);
    } catch {
      // It is full, so the files of earlier links make way.
      const earlier = Object.keys(sessionStorage).filter((each) => each.startsWith("@") && !(each in data.keep));
      for (const each of earlier) sessionStorage.removeItem(each);
      keep(data.keep);
    }
  } catch {
    // Where a browser allows no storage, the page asks for the file again.
  }
}
