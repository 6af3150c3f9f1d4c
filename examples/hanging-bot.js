// A bot with no recorder in it. It stops after three pages, with no error, and never exits.
// To find out why: npx blackbox record -- node examples/hanging-bot.js, and beside it npx blackbox report
const PAGES = [['a', 'b'], ['c'], ['d', 'e'], [], ['f']];

function upload(files) {
  let left = files.length;
  return new Promise((resolve) => {
    for (const file of files) setTimeout(() => --left === 0 && resolve(file), 20);
  });
}

async function syncPage(number) {
  await upload(PAGES[number - 1]);
  console.log(`Synced page ${number}`);
}

const progress = setInterval(() => console.log('Still working'), 10_000);
for (let number = 1; number <= PAGES.length; number++) await syncPage(number);
clearInterval(progress);
