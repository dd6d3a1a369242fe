"""Changes of wording that keep the sense. The guard allows these and no others.

"a > b, c" lets a become b or c, in any of their forms. "a = b" goes both ways.
"""

# Only as verbs: "downs" is "beats", but "down" need not be.
VERBS = """
acquire > buy; purchase > buy; divest > sell; mull > consider, weigh; ink > sign;
nix > reject, scrap; axe > cut, scrap; ax > cut, scrap; up > raise; okay > approve; ok > approve;
slam > criticize, criticise; rap > criticize, criticise; blast > criticize, criticise;
hail > praise; quiz > question; spur > drive, prompt; post > report; debut > launch;
ready > prepare; prep > prepare; shutter > close; leverage > use; down > beat; best > beat;
defeat > beat; exit > leave; bar > ban; seen > expected; sees > expects, forecasts; request > seek;
conclude > end; permit > allow, let; call for > urge, seek; call on > urge; establish > set up;
continue > go on; withdraw > pull; probe > investigate
"""
NOUNS = """
row > dispute; spat > dispute; blaze > fire; twister > tornado; suit > lawsuit; net > profit;
crude > oil; hoops > basketball; accord > deal, agreement; company > firm; corporation > firm
"""
EVERYDAY = """
acquisition > purchase, takeover; hike > raise, rise, increase; slash > cut; pare > cut, trim;
greenlight > approve; laud > praise; tout > promote; vow > promise, pledge;
nab > catch, arrest; oust > remove; woo > court; vie > compete; unveil > reveal, introduce;
roll out > launch; halt > stop; cease > stop; commence > start, begin; terminate > end;
utilize > use; utilise > use; wed > marry; slay > kill; slain > killed; curb > limit;
stymie > block; quash > overturn; bolster > strengthen; ramp up > increase; bilk > cheat;
flay > criticize; decry > condemn; chide > scold; rebuff > reject; spurn > reject; scuttle > scrap;
foil > thwart; garner > win, get; pact > deal, agreement; woe > trouble, problem;
temblor > earthquake; quake = earthquake; cop > police officer, police; solon > lawmaker;
envoy > diplomat; tie-up > partnership; jobless > unemployment; automaker > carmaker;
eatery > restaurant; prexy > president; confab > meeting; pol > politician; mishap > accident;
ouster > removal; mart > market; bourse > stock exchange; telco > phone company; ire > anger;
parley > talks; slated to > set to, to; poised to > set to; amid > during, as; vs > against;
versus > against; sans > without; via > through; prior to > before; following > after;
in the wake of > after; ahead of > before
"""
ABBREVIATIONS = """
govt = government; gov't = government; percent = per cent; yr = year; wk = week; mth = month;
qtr = quarter; q1 = first-quarter; q2 = second-quarter; q3 = third-quarter; q4 = fourth-quarter;
1q = first-quarter; 2q = second-quarter; 3q = third-quarter; 4q = fourth-quarter; h1 = first-half;
h2 = second-half; fy = full-year; exec = executive; ceo = chief executive; cfo = finance chief;
pm = prime minister; fm = foreign minister; dept = department; intl = international;
int'l = international; natl = national; univ = university; assn = association; mgmt = management;
biz = business; tech = technology; info = information; ad = advertisement; app > application;
lab = laboratory; tv = television; cbank = central bank; jv = joint venture; ev = electric vehicle;
ai = artificial intelligence; dem = democrat; champ = champion; ot = overtime; td = touchdown;
qb = quarterback; docs = documentation; config = configuration; repo = repository; k8s = kubernetes;
db = database; intro = introduction; sq = square; km = kilometres; km = kilometers;
us = united states; uk = united kingdom; un = united nations; eu = european union;
uae = united arab emirates; nz = new zealand; la = los angeles; ny = new york; nyc = new york city;
s.korea = south korea; n.korea = north korea; s.africa = south africa; calif = california;
fla = florida; ariz > arizona; colo > colorado; conn > connecticut; mich > michigan;
minn > minnesota; okla > oklahoma; tenn > tennessee; wis > wisconsin; nj > new jersey;
s korea > south korea; n korea > north korea; cos > companies; mideast = middle east;
hk = hong kong; uni > university; mfg = manufacturing;
svcs = services; hq = headquarters; aussie = australian; jan = january; feb = february;
aug = august; sept = september; oct = october; nov = november; dec = december; 2 = two; 3 = three;
4 = four; 5 = five; 6 = six; 7 = seven; 8 = eight; 9 = nine; 10 = ten; 12 = twelve; 1st = first;
2nd = second; 3rd = third; 4th = fourth
"""
SHORTER = """
investigation > probe, inquiry; investigate > probe; agreement > deal, pact; approximately > about;
more than > over; less than > under; fewer than > under; in order to > to; due to > over;
because of > over; as a result of > after; former = ex; increase > rise, raise;
decrease > fall, cut; decline > fall; reduce > cut; resign > quit; step down > quit; prohibit > ban;
attempt > bid, try; assist > help; assistance > aid, help; receive > get; obtain > get;
construct > build; demonstrator > protester; legislator > lawmaker; legislation > bill, law;
employee > worker, staff; physician > doctor; attorney > lawyer; explosion > blast;
negotiation > talks; discussion > talks; victory > win; largest > biggest; additional > more, extra;
sentenced to > gets, given; pass away > die; take part in > join; participate in > join;
set to > to; at the age of > at; at age > at; aged > at; postpone > delay; select > pick;
appoint > name; discover > find; injure > hurt; automobile > car; aircraft > plane;
vulnerability > flaw; manufacturer > maker; telephone > phone; photograph > photo;
announce > unveil, say; authority > official; department of justice > doj; world war ii > wwii;
world health organization > who; international space station > iss; member of parliament > mp;
national basketball association > nba; national football league > nfl; a number of > several;
federal bureau of investigation > fbi; european central bank > ecb; federal reserve > fed
"""
# Not swaps. Where a headline has one word of a group and its summary another, they mean one thing.
ALIKE = """
rise climb jump gain surge soar grow increase rally advance rebound edge inch swell leap up;
fall drop slip slide sink tumble plunge plummet dip decline ease slump skid shrink retreat down;
beat defeat top edge down rout crush upset stun outlast blank thrash trounce overcome overpower;
buy acquire purchase snap; launch unveil release introduce debut roll ship; quit resign step;
cut slash shed lower trim reduce eliminate axe lay; raise lift boost hike increase up;
close shut shutter end; delay postpone push; approve ok okay ratify pass adopt clear back;
reject spurn rebuff; name appoint pick tap hire choose select; fire sack dismiss oust;
hit strike slam batter lash pound rock shake rattle rip tear; free release; sign ink;
arrest detain nab seize; win capture earn clinch; begin start open; halt stop suspend;
withdraw pull; probe investigate; criticize criticise attack blast slam rap; urge call;
protest march rally; collapse fail break; discover find spot; vow promise pledge; extend expand;
profit earning income net; stock share; ceo chief executive; pm premier minister;
quake earthquake tremor; blast explosion bomb; storm snowstorm hurricane typhoon; oil crude;
gap deficit; outlook forecast; job position worker employee; deal agreement pact accord contract;
truce ceasefire; summit conference meeting; effect impact; attack strike raid assault;
probe inquiry investigation; suit lawsuit; takeover acquisition purchase buyout; plan proposal;
talk negotiation; flaw hole vulnerability bug; vote election poll; chief boss head;
troop soldier force; fire blaze wildfire; plane aircraft jet; win victory; tech technology;
web internet online; uk british; global world; output production;
q1 1q q2 2q q3 3q q4 4q quarter quarterly
"""
# Swapping one of these helps a reader. Most other swaps change little.
WIRE_WORDS = frozenset(
    "mulls mull inks ups lauds shutters nixes nabs nab nabbed axes axe ax woes temblor solons govt "
    "gov't yr qtr intl int'l natl dept mgmt biz cbank dems execs exec seen sees net q1 q2 q3 q4 "
    "fy jv calif fla hk mfg svcs bilks flays decries ouster prexy confab bourse telco ire mulling "
    "oks okays readies ariz colo conn mich minn okla tenn wis nj cos touts ousts".split()
)
