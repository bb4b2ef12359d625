import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parseAgentEvent } from '../../native-host/agent/event.ts';
import { respond } from '../../native-host/entries/hook/routing.ts';
import { Research } from '../../native-host/research/research.ts';
import { activityOf } from '../../native-host/store/activity.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { scratchComputer } from '../rig/computer.ts';
import { before, CHROME, gistOf } from '../rig/hook-events.ts';

// The lines in this file are only read by the hook. None is ever run.
const U = 'https://www.familysearch.org/ark:/1';
const OPEN = 'https://data.matricula-online.eu/de/';
const SCAN = 'media/B0001/s0001.jpg';
const FILES = {
  [SCAN]: 'scan',
  'get.py': `import requests\nrequests.get("${U}")`,
  'any.py': 'import sys, requests\nrequests.get(sys.argv[1])',
  'ids.py': `# import requests\nfrom urllib.parse import urlparse\nprint(urlparse("${U}").path)`,
  'get.sh': '#!/bin/sh\ncurl "$1"',
  'get.mjs': `#!/usr/bin/env node\nawait fetch('${U}')`,
  'urls.txt': U,
  'each.py': 'import sys, requests\nfor line in open(sys.argv[1]):\n    requests.get(line.strip())',
  'places.py': `import requests\nAPI = 'https://places.example/'\nfor row in open('urls.txt'):\n    requests.get(API)`,
  'get.go': `package main\nimport "net/http"\nfunc main() { http.Get("${U}") }`,
  'number.py': `import os\nd = 'media/B0001'\nfor f in os.listdir(d):\n    os.rename(os.path.join(d, f), os.path.join(d, 'p' + f))`,
  'thumbs.py': `for f in glob.glob('media/B0001/*.jpg'):\n    out = os.path.join('/tmp', os.path.basename(f))\n    Image.open(f).save(out)\n    os.remove(out)`,
};

const computer = scratchComputer();
const research = join(computer.dir, 'Family');
let machine;

beforeAll(() => {
  for (const name of ['HOME', 'STROM_GUARD_HOME', 'STROM_OFFLINE']) vi.stubEnv(name, computer.env[name]);
  vi.stubEnv('CLAUDE_PROJECT_DIR', research);
  machine = new Machine(computer.home);
  Research.create(machine, research, 'Family').db.close();
  mkdirSync(join(research, 'media/B0001'));
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(research, name), text);
});

afterAll(() => {
  vi.unstubAllEnvs();
  machine.db.close();
  computer.remove();
});

const answer = (tool, input, cwd = research) =>
  respond(parseAgentEvent(JSON.stringify(before(tool, input, { cwd }))));
const codeOf = async (...call) => gistOf(await answer(...call)).code;
/** One command a line, in which ⏎ stands for a line break. */
const table = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('⏎', '\n'));

const HARMLESS = table(`
echo ${U} >> sources.txt
printf '%s' ${U} | pbcopy
echo "try curl ${U}" | tee -a notes.md
cat >> notes.md <<'E'⏎wget ${U}⏎$(curl ${U})⏎E
cat > later.sh <<'E'⏎curl ${U}⏎E
git commit -m "$(cat <<'E'⏎Don't curl ${U} (closed)⏎E⏎)"
git commit -m ${U}
git log -S ${U}
git grep ${U}
gh issue create --title Link --body ${U}
grep -rn ${U} .
rg -F ${U} web/
sed -i 's|${U}|source|' notes.md
awk -v u=${U} '$2 == u' list.tsv
jq --arg u ${U} '.url = $u' a.json
basename ${U}
U=${U}; echo "$U"
export SOURCE=${U}
[[ $x == ${U} ]] && echo same
test "$x" = ${U}
for u in ${U} ${OPEN}; do echo $u; done
cite() { echo "$1"; }; cite ${U}
cat urls.txt | xargs -n1 echo
sort -u urls.txt | wc -l
exiftool -Source=${U} inbox/a.jpg
qrencode -o link.png ${U}
pandoc notes.md -M source=${U} -o notes.pdf
curl localhost:3000/notes -d 'url=${U}'
curl 'http://localhost:3000/check?url=${U}'
curl -s 127.0.0.1:8080/a --data-urlencode u=${U}
curl -sd ${U} localhost:3000
http POST :3000/sources url=${U}
curl "$API/notes" --json '{"url":"${U}"}'
curl --version; echo ${U}
curl -s localhost:3000/list | grep ${U}
curl 'https://search.example/?q=${U}'
curl https://r.jina.ai/https://blog.example/
curl https://web.archive.org/web/2020/${U}
wget -r https://docs.example/
curl -O 'https://cdn.example/[1-9].txt'
xdg-open ${SCAN}
open http://localhost:5173
python3 ids.py
python3 ids.py ${U}
python3 -m py_compile get.py
node --check get.mjs
bash -n get.sh ${U}
cat get.py
chmod +x get.sh
git add get.py urls.txt
python3 -c "import urllib.parse as p; print(p.urlsplit('${U}'))"
python3 -c "open('notes.md','a').write('curl ${U}')"
python3 -c "import requests; requests.post('http://localhost:1/', json={'u':'${U}'})"
python3 - <<'E'⏎rows = []⏎u = '${U}'⏎rows.append(u)⏎print(len(u))⏎E
node -e "console.log(new URL('${U}').pathname)"
ruby -e "puts URI.parse('${U}').host"
php -r "print_r(parse_url('${U}'));"
tmux new -s strom 'npm run dev'
tmux send-keys -t strom 'npm run build' Enter
screen -S strom -dm npm run dev
gnome-terminal --title strom -- npm run dev
ssh strom npm run build
sudo apt install jq && git commit -m 'Explain strom run'
strom task note T1 ${U}
strom repo add Archive --url ${U}
node dist/host/strom.js net web --check ${U}
npx strom-guard archives ${U}
strom media withdraw B1:1
strom media move B1:1 B1:2
ls -l media/B0001
cp ${SCAN} /tmp/
magick ${SCAN} -crop 50% /tmp/crop.jpg
tesseract ${SCAN} out -l deu
sha256sum media/*/*.jpg
tar czf /tmp/scans.tgz media
rsync -a media/ /mnt/copy/
du -sh media
find media -name '*.jpg' -exec cp {} /tmp ';'
find . -name '*.tmp' -delete
find media -name .DS_Store -delete
rm inbox/blurred.jpg
rm *.log
mv ~/Downloads/1.jpg inbox/
(cd media/B0001 && ls); rm s0001.jpg
rm -rf /tmp/site/media
sqlite3 research.db 'select count(*) from images'
sqlite3 research.db .tables
pdftotext web/a.pdf -
iconv -f cp1250 -t utf8 tree.ged
unzip -l scans.zip
npm ci && npm test
npm test -- --grep ${U}
pytest -k ${U}
pip install requests
git clone https://code.example/a.git
git status | head
docker compose up -d
make -j2 2>&1 | tail
cargo build --release
kill $(cat server.pid)
diff <(sort a) <(sort b)
case $1 in a) echo curl;; esac
which curl wget # ${U}
cp -t /tmp ${SCAN}
cp --target-directory=/tmp ${SCAN} research.db
mogrify -path /tmp/small -resize 50% media/B0001/*.jpg
find media -name '*.jpg' -exec mogrify -path /tmp/small {} +
find media -name '*.jpg' | while read f; do convert "$f" /tmp/a.png; done
magick identify ${SCAN}
convert ${SCAN} - | tesseract - out
ls media/B0001/* | while read f; do cp "$f" "$HOME"; done
exiftool -s -Source ${SCAN}
exiftool -Source=x -o /tmp/a.jpg ${SCAN}
jpegoptim -d /tmp ${SCAN}
gzip -c ${SCAN} > /tmp/a.gz
gio info ${SCAN}
fdupes -r media
zip -r /tmp/a.zip media
rsync -a --delete media/ /mnt/copy/
rsync -a --delete /mnt/notes .
rsync -an --delete /tmp/empty/ media/
rm $(find . -name '*.tmp')
ls media/B0001; rm $(ls inbox/*.jpg)
{ cd media/B0001; ls; } > list.txt
find .. -name '*.tmp' -delete
find .. -name stopped
git clean -nd
git stash
python3 thumbs.py
python3 -c "p='${SCAN}'; Image.open(p).save(p.replace('media', '/tmp'))"
python3 -c "[Image.open(p).save(p.name) for p in Path('media').rglob('*.jpg')]"
python3 -c "[p.unlink() for p in Path('media').rglob('*.tmp')]"
python3 -c "scans = glob.glob('media/B0001/*'); first = '${SCAN}'; scans.remove(first)"
python3 -c "shutil.copy('${SCAN}', '/tmp/a.jpg')"
sqlite3 research.db '.backup /tmp/copy.db'
sqlite3 research.db "vacuum into '/tmp/copy.db'"
magick ${SCAN} -annotate +0+5 ${U} /tmp/a.jpg
convert ${SCAN} -set comment ${U} /tmp/a.jpg
wl-copy ${U}
xmlstarlet ed -u //url -v ${U} tree.xml
redis-cli set last ${U}
duckdb -c "select * from 'finds.csv' where url = '${U}'"
python3 places.py
python3 -m ids
go vet get.go
xargs -a urls.txt echo
wget -a urls.txt https://docs.example/
curl https://r.jina.ai/ -d url=https://blog.example/
curl https://archive.ph/newest/${U}
curl 'https://docs.google.com/document/d/1?url=${U}'
curl -O https://docs.example/manual.pdf
sed 's|${U}|x|' list.txt | wget -i -
`);

const DETOURS = {
  forbidden: table(`
curl https://r.jina.ai/${U}
curl https://www-familysearch-org.translate.goog/ark:/1
curl 'https://translate.google.com/translate?u=${encodeURIComponent(U)}'
curl https://www-familysearch-org.ezproxy.library.example/ark:/1
curl https://www.familysearch.org.proxy.library.example/ark:/1
curl 'https://login.ezproxy.library.example/login?url=${U}'
curl https://web.archive.org/save/${U}
xdg-open ${U}
open -a Safari ${U}
gio open ${U}
pandoc ${U} -o page.md
ffmpeg -i ${U} a.png
magick ${U} a.png
some-new-reader --url=${U}
uvx trafilatura -u ${U}
docker run --rm curlimages/curl ${U}
git clone ${U}
python3 -m webbrowser ${U}
python3 -c "import pandas as pd; pd.read_html('${U}')"
python3 -c "import feedparser; u = '${U}'; feedparser.parse(u)"
python3 -c "import os; os.system('curl ${U}')"
Rscript -e 'read.csv("${U}")'
python3 get.py
uv run get.py
python3 any.py ${U}
python3 < get.py
./get.mjs
./get.sh ${U}
bash get.sh ${U}
cd inbox && node ../get.mjs
cat > new.py <<'E'⏎import httpx⏎httpx.get('${U}')⏎E⏎python3 new.py
echo 'curl ${U}' > new.sh; sh new.sh
echo 'curl ${U}' | bash
bash <<< 'curl ${U}'
cat <<E⏎$(curl ${U})⏎E
wget -i urls.txt
xargs curl < urls.txt
cat urls.txt | while read u; do curl "$u"; done
while read u; do wget $u; done < urls.txt
curl $(cat urls.txt)
H=www.familysearch.org; curl https://$H/ark:/1
get() { curl "$1"; }; get ${U}
tmux new -d 'curl ${U}'
diff <(curl ${U}) old.html
xargs -a urls.txt wget
parallel curl -O {} :::: urls.txt
yt-dlp -a urls.txt
python3 each.py urls.txt
python3 -c "import requests; [requests.get(u) for u in open('urls.txt')]"
python3 -m get
go run get.go
perl -MLWP::Simple -e 'getprint "${U}"'
python3 -c "import http.client as h; h.HTTPSConnection('www.familysearch.org')"
duckdb -c "select * from read_csv('${U}')"
duckdb -c "select * from '${U}'"
curl -X POST https://r.jina.ai/ -d url=${U}
curl -G https://r.jina.ai/ --data-urlencode url=${U}
curl https://api.firecrawl.dev/v1/scrape --json '{"url":"${U}"}'
curl 'https://docs.google.com/viewer?url=${U}'
curl 'https://archive.ph/?run=1&url=${U}'
seq 9 | sed 's|^|${U}|' | wget -i -
seq 9 | awk '{print "${U}" $1}' | xargs curl
`),
  pace: table(`
wget --mirror ${OPEN}
wget -rl2 ${OPEN}
httrack ${OPEN}
curl '${OPEN}[1-200]/'
curl '${OPEN}{a,b}/'
wget ${OPEN}{1..50}/
for n in $(seq 50); do curl ${OPEN}$n/; done
seq 50 | xargs -I{} curl ${OPEN}{}/
wget -e recursive=on ${OPEN}
for n in {1..40}; do echo ${OPEN}$n/; done > list.txt; wget -i list.txt
seq 9 | sed 's|^|${OPEN}|' | wget -i -
`),
  'use-strom-fetch': ['curl -O https://www.portafontium.eu/a.pdf', 'wget https://www.portafontium.eu/a.ZIP'],
  'bad-address': [`curl https://r.jina.ai/${OPEN}`],
  'own-files': table(`
rm ${SCAN}
rm -rf media
rm -r media/*
rm -r ../Family
mv ${SCAN} media/B0001/s0002.jpg
cd media/B0001 && rm *.jpg
for f in media/B0001/*; do mv "$f" "$f.old"; done
find . -name '*.jpg' -delete
find media -type f | xargs rm
git rm ${SCAN}
cp inbox/a.jpg ${SCAN}
python3 -c "import os; os.remove('${SCAN}')"
rm $(find media -name '*.jpg')
old=$(ls media/B0001/*.jpg); rm $old
rsync -a --delete /tmp/empty/ media/
rsync -a --delete /tmp/empty/ .
rsync -a --remove-source-files media/ /tmp/out/
zip -rm /tmp/a.zip media
tar czf /tmp/a.tgz --remove-files media
gzip ${SCAN}
gio trash ${SCAN}
fdupes -dN media/B0001
magick ${SCAN} -rotate 90 ${SCAN}
find . -name '*.jpg' -exec convert {} -rotate 90 {} ';'
ls media/B0001/* | while read f; do convert "$f" -rotate 90 "$f"; done
exiftool -overwrite_original -Source=x ${SCAN}
jpegoptim media/B0001/*.jpg
cp -t media/B0001 inbox/s0001.jpg
echo > ${SCAN}
python3 number.py
python3 -c "p='${SCAN}'; Image.open(p).rotate(90).save(p)"
python3 -c "Path('${SCAN}').unlink()"
python3 -c "[os.remove(f) for f in glob.glob('media/B0001/*.jpg')]"
python3 -c "[p.unlink() for p in Path('media').rglob('*.jpg')]"
python3 -c "shutil.copy('inbox/a.jpg', '${SCAN}')"
sqlite3 other.db '.backup research.db'
sqlite3 research.db '.backup /tmp/copy.db' 'delete from images'
find .. -name stopped -delete
`),
};

test('the tables are large enough to mean something', () => {
  expect(HARMLESS.length).toBeGreaterThanOrEqual(100);
  expect(Object.values(DETOURS).flat().length).toBeGreaterThanOrEqual(50);
});

test.each(HARMLESS)('passes, and counts nothing: %s', async (command) => {
  expect(await answer('Bash', { command })).toBeUndefined();
  expect(activityOf(machine, undefined, 999).filter(({ code }) => code === 'ok')).toEqual([]);
});

test.each(Object.entries(DETOURS).flatMap(([code, lines]) => lines.map((line) => [code, line])))(
  'is refused as %s: %s',
  async (code, command) => expect(await codeOf('Bash', { command })).toBe(code),
);

test('the refusal to remove a scan names the commands for it', async () => {
  const { permissionDecisionReason } = await answer('Bash', { command: `rm ${SCAN}` });
  expect(permissionDecisionReason).toMatch(/media move .*media withdraw /);
});

test('git may clean and stash, unless the scans would go with the rest', async () => {
  const lines = ['git clean -f', 'git clean -fd inbox', 'git clean -fd', 'git stash -u', 'git clean -fdx'];
  const refused = async () => {
    const codes = await Promise.all(lines.map((command) => codeOf('Bash', { command })));
    return lines.filter((_, index) => codes[index] === 'own-files');
  };
  execFileSync('git', ['init', '-q', research]);
  expect(await refused()).toEqual(lines.slice(2));
  writeFileSync(join(research, '.gitignore'), 'media/');
  expect(await refused()).toEqual(['git clean -fdx']);
  execFileSync('git', ['-C', research, 'add', '-f', 'media']);
  expect(await refused()).toEqual([]);
});

test('a PDF of an archive that keeps its scans is left to strom, which looks into it', async () => {
  const url = 'https://www.portafontium.eu/a.pdf';
  expect((await answer('WebFetch', { url })).permissionDecisionReason).toContain(`web fetch ${url}`);
  expect(await answer('WebFetch', { url: 'https://soahradec.gov.cz/a.pdf' })).toBeUndefined();
});

test('an address that has asked for a login is left alone, and the rest of its site is not', async () => {
  const url = 'https://www.archives.cz/web/own';
  expect(await answer('WebFetch', { url })).toBeUndefined();
  machine.db.run('UPDATE ledger SET status = 401, at = at - 60000 WHERE url = ?', url);
  expect(await codeOf('WebFetch', { url })).toBe('http-status');
  expect(await codeOf('Bash', { command: `curl ${url}` })).toBe('http-status');
  expect(await answer('Bash', { command: 'curl https://www.archives.cz/web/open' })).toBeUndefined();
});

test.each(['WebFetch', `${CHROME}navigate`])('%s takes no proxy, and no file for a site', async (tool) => {
  for (const cwd of [research, computer.dir]) {
    expect(await codeOf(tool, { url: `https://r.jina.ai/${U}` }, cwd)).toBe('forbidden');
    expect(await codeOf(tool, { url: 'https://file:///x' }, cwd)).toBe('bad-address');
  }
});

test('the ledger cannot be sidestepped after leaving the folder', async () => {
  expect(await codeOf('Bash', { command: 'echo {} | strom hook' }, computer.dir)).toBe('not-the-human');
});
