var rt=Object.defineProperty;var o=(T,f)=>rt(T,"name",{value:f,configurable:!0});const ut=1752,at=[1752],lt={6236:((T,f,n)=>{n.d(f,{B:o(()=>B,"B"),v:o(()=>E,"v")});var g=n(8995),O=n(1643),c=n(7598),h=n(3024),y=n(6760);const I=(0,g.createRequire)(import.meta.url);var W=["EPERM","EACCES","EBUSY"],C=[10,30,100,300,1e3];function E(u,v,_){const $=(0,y.join)((0,y.dirname)(u),`.tests-diet-${(0,c.randomUUID)()}.tmp`);try{(0,h.mkdirSync)((0,y.dirname)(u),{recursive:!0}),(0,h.writeFileSync)($,v,{mode:_}),j($,u)}catch(i){throw(0,h.existsSync)($)&&(0,h.rmSync)($,{force:!0}),new O.y(`Could not write ${u}: ${(0,O.b)(i)}. Check free space and permissions; the file is unchanged.`,{cause:i})}}o(E,"writeAtomically");function j(u,v,[_,...$]=C){try{(0,h.renameSync)(u,v)}catch(i){if(!_||!W.includes(i.code??""))throw i;Atomics.wait(new Int32Array(new SharedArrayBuffer(4)),0,0,_),j(u,v,$)}}o(j,"replace");function B(u,...v){const _=(0,y.join)(u,".gitignore");return(0,h.existsSync)(_)||E(_,`*
`),(0,y.join)(u,...v)}o(B,"statePath")}),8532:((T,f,n)=>{n.d(f,{Q:o(()=>y,"Q")});var g=n(8995),O=n(6760),c=n(3136);const h=(0,g.createRequire)(import.meta.url);function y(...I){return(0,O.join)((0,O.dirname)((0,c.fileURLToPath)(import.meta.url)),...I)}o(y,"assetPath")}),1752:((T,f,n)=>{n.r(f),n.d(f,{run:o(()=>et,"run")});var g=n(8995),O=n(9958),c=n(4981),h=n(9192),y=n(5850),I=n(3706),W=n(822),C=n(3848),E=n(931),j=n(4470),B=n(3544),u=n(6236),v=n(8532),_=n(1643),$=n(9698),i=n(3024),d=n(6760);const it=(0,g.createRequire)(import.meta.url);function w(t){return/^[a-z][\w./ -]*[\w.]$/i.test(t)&&!/^(true|false|null|on|off|yes|no)$/i.test(t)?t:JSON.stringify(t)}o(w,"scalar");function S({prefix:t,installer:s,install:e,pythonVersionFile:r}){const l=`
      - uses: actions/setup-python@v6
        with:
          ${r?`python-version-file: ${w(r)}`:'python-version: "3.13"'}`,a={pip:l,uv:`
      - uses: astral-sh/setup-uv@v7`,poetry:`${l}
      - run: pipx install poetry && poetry config virtualenvs.in-project true`},m=t&&`
        working-directory: ${w(t.slice(0,-1))}`;return`- uses: actions/checkout@v6
        with:
          persist-credentials: false${a[s]}
      - run: ${w(e)}${m}`}o(S,"setUp");function P({action:t,prefix:s},e){const r=s&&e!=="apply"?`
          root: ${w(s.slice(0,-1))}`:"";return`- uses: ${t}
        with:
          mode: ${e}${r}`}o(P,"step");var L="# Optional. Without a key, only the rules judge the tests.\n          api-key: ${{ secrets.TESTS_DIET_API_KEY }}";function G(t){return`name: tests-diet

on:
  push:
    branches: [${w(t.defaultBranch)}]
  pull_request:
  merge_group:
  workflow_dispatch:

permissions: {}

jobs:
  test:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      ${S(t)}
      ${P(t,"test")}

  review:
    needs: test
    if: \${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-latest
    concurrency: tests-diet-review-\${{ github.event.pull_request.number }}
    permissions:
      contents: read
      pull-requests: write
    steps:
      ${P(t,"review")}
          ${L}
`}o(G,"pullRequestWorkflow");function N(t){return`name: tests-diet commands

on:
  issue_comment:
    types: [created]
  pull_request_review_comment:
    types: [created]

permissions: {}

jobs:
  apply:
    if: contains(github.event.comment.body, '/tests-diet')
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      ${P(t,"apply")}
`}o(N,"commandWorkflow");function b(t){return`name: tests-diet audit

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions: {}
concurrency: \${{ github.workflow }}

jobs:
  measure:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      ${S(t)}
      ${P(t,"measure")}

  audit:
    needs: measure
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      ${P(t,"audit")}
          max-cost: 5
          ${L}

  verify:
    needs: audit
    runs-on: ubuntu-latest
    # On github.com, add \`cache-mode: read\` here to let this job try code that a model wrote.
    permissions:
      contents: read
      pull-requests: read
    steps:
      ${S(t)}
      ${P(t,"verify")}

  publish:
    needs: [audit, verify]
    if: \${{ !cancelled() && needs.audit.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      ${P(t,"publish")}
`}o(b,"scheduleWorkflow");var A="OWNER/tests-diet@main",H=/\bgithub\.com[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?#([\w./-]+)$/;function J(){const t=(0,v.Q)(".."),s=(0,i.existsSync)((0,d.join)(t,".git"))?Q(t):Y(t),[,e,r]=H.exec(s??"")??[];return e&&`${e}@${r}`}o(J,"installedFrom");function Q(t){const s=(0,E.gG)(t,["rev-parse","@{upstream}"])??(0,E.gG)(t,["rev-parse","HEAD"]);return`${(0,E.gG)(t,["config","remote.origin.url"])}#${s}`}o(Q,"cloneOrigin");function Y(t){const s=(0,d.join)(t,"..",".package-lock.json");if(!(0,i.existsSync)(s))return;const{packages:e}=JSON.parse((0,i.readFileSync)(s,"utf8"));return e?.[`node_modules/${(0,d.basename)(t)}`]?.resolved}o(Y,"npmOrigin");var V=/^([\w.-]+\/[\w.-]+)(\/[\w./-]+)?@([\w./-]+)$/,K=["test","tests","testing","dev"],Z=["requirements.txt",...K.flatMap(t=>[`requirements-${t}.txt`,`requirements_${t}.txt`,`${t}-requirements.txt`,`requirements/${t}.txt`])];function X(t,s){const e=s.action??J()??A,[,r,M="",l]=V.exec(e)??[];if(!r)throw new _.y(`--action is "${e}". Give it as OWNER/REPOSITORY@REF.`);const{gitRoot:a,prefix:m}=t,R={action:e,prefix:m,defaultBranch:tt(a),pythonVersionFile:[`${m}.python-version`,".python-version"].find(D=>(0,i.existsSync)((0,d.join)(a,D))),...z(t)},p=`.github/workflows/tests-diet${m&&`-${m.slice(0,-1).replace(/\W+/g,"-")}`}`,U=`https://raw.githubusercontent.com/${r}/${l}${M}/schema.json`,nt=e===A?{}:{$schema:U},k={[`${p}.yml`]:G(R),".github/workflows/tests-diet-commands.yml":N(R),...s.schedule&&{[`${p}-audit.yml`]:b(R)}},st=`${JSON.stringify({...nt,alwaysRun:[],keep:[]},void 0,2)}
`,x={action:e,installer:R.installer,written:[],existing:[]};for(const[D,ot]of Object.entries({...k,[m+O.g]:st})){const F=(0,i.existsSync)((0,d.join)(a,D))&&!(s.force&&D in k);F||(0,u.v)((0,d.join)(a,D),ot),x[F?"existing":"written"].push(D)}return x}o(X,"initProject");function z({root:t,gitRoot:s}){const e=o(p=>(0,i.existsSync)((0,d.join)(t,p)),"has"),r=q((0,d.join)(t,"pyproject.toml"),s),M=o((p={})=>K.find(U=>U in p),"testGroup"),l=M(r.project?.["optional-dependencies"]),a=M(r["dependency-groups"]);if(e("poetry.lock")||r.tool?.poetry&&!e("uv.lock"))return{installer:"poetry",install:`poetry install${l?` --extras ${l}`:""}`};if(e("uv.lock")||(0,i.existsSync)((0,d.join)(s,"uv.lock"))||r.tool?.uv)return{installer:"uv",install:["uv sync",...[l&&`--extra ${l}`,a&&`--group ${a}`]].filter(Boolean).join(" ")};const m=e("setup.py")||r.project||r["build-system"];return{installer:"pip",install:[a&&"python -m pip install --upgrade pip &&","python -m pip install",m&&(l?`-e '.[${l}]'`:"-e ."),a&&`--group ${a}`,...Z.filter(e).map(p=>`-r ${p}`),"pytest"].filter(Boolean).join(" ")}}o(z,"installationOf");function q(t,s){if(!(0,i.existsSync)(t))return{};try{return(0,j.qg)((0,i.readFileSync)(t,"utf8").trim())}catch(e){throw new _.y(`${(0,d.relative)(s,t)} is not valid TOML. Mend it first.`,{cause:e})}}o(q,"readPyproject");function tt(t){const s=(0,E.gG)(t,["symbolic-ref","--short","refs/remotes/origin/HEAD"]),e=["main","master"].find(M=>(0,E.gG)(t,["rev-parse","--verify",`refs/heads/${M}`])),r=o(()=>(0,E.gG)(t,["branch","--show-current"])||"main","current");return s?.replace("origin/","")??e??r()}o(tt,"defaultBranchOf");async function et({project:t},s){const e=X(t,s);if(s.json)(0,c.Q2)(e);else{for(const r of e.written)(0,c.yy)(`Wrote ${r}`);for(const r of e.existing)(0,c.yy)(`Left ${r} as it is`);(0,c.yy)(`The workflows install with ${e.installer} and use ${e.action}.`),(0,c.yy)("For a model's verdicts, add its key as the repository secret TESTS_DIET_API_KEY.")}return e.written.length===0?(0,c.qz)("To replace the workflows, add --force."):e.action===A&&(0,c.qz)(`The workflows will not run yet: this copy does not know which GitHub repository it came from. Name it with \`tests-diet init --force --action ${A}\`, putting in the real OWNER.`),c.dc.fine}o(et,"run")})};export{ut as id,at as ids,lt as modules};
