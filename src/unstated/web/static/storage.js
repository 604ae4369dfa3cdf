// Texts in IndexedDB. Their summaries are stored apart, so that listing them reads no result.

const STORES = ["summaries", "results"];

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

let database = null;

export async function connect() {
  const request = indexedDB.open("unstated");
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  database = await outcome(request);
}

const reading = (name) => database.transaction(name).objectStore(name);

export const readSummaries = async () => outcome(reading("summaries").getAll());

export const readResult = async (id) => outcome(reading("results").get(id));

async function change(act) {
  const transaction = database.transaction(STORES, "readwrite");
  act(...STORES.map((name) => transaction.objectStore(name)));
  transaction.commit(); // now, in case the page is about to close
  return outcome(transaction);
}

export const write = (summary, result) =>
  change((summaries, results) => {
    summaries.put(summary, summary.id);
    results.put(result, summary.id);
  });

export const erase = (id) => change((...stores) => stores.forEach((store) => store.delete(id)));
