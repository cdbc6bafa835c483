var st=Object.defineProperty;var o=(j,p)=>st(j,"name",{value:p,configurable:!0});const ut=8467,ct=[8467],at={258:((j,p,n)=>{n.d(p,{B:o(()=>m,"B"),v:o(()=>W,"v")});var D=n(8995),h=n(1643),i=n(7598),y=n(3024),E=n(6760);const R=(0,D.createRequire)(import.meta.url);function W(f,A,$){const M=(0,E.join)((0,E.dirname)(f),`.tests-diet-${(0,i.randomUUID)()}.tmp`);try{(0,y.mkdirSync)((0,E.dirname)(f),{recursive:!0}),(0,y.writeFileSync)(M,A,{mode:$}),(0,y.renameSync)(M,f)}catch(g){throw(0,y.rmSync)(M,{force:!0}),new h.y(`Could not write ${f}: ${(0,h.b)(g)}. Check free space and permissions; the file is unchanged.`,{cause:g})}}o(W,"writeAtomically");function m(f,...A){const $=(0,E.join)(f,".gitignore");return(0,y.existsSync)($)||W($,`*
`),(0,E.join)(f,...A)}o(m,"statePath")}),8532:((j,p,n)=>{n.d(p,{Q:o(()=>E,"Q")});var D=n(8995),h=n(6760),i=n(3136);const y=(0,D.createRequire)(import.meta.url);function E(...R){return(0,h.join)((0,h.dirname)((0,i.fileURLToPath)(import.meta.url)),...R)}o(E,"assetPath")}),8467:((j,p,n)=>{n.r(p),n.d(p,{run:o(()=>q,"run")});var D=n(8995),h=n(3931),i=n(843),y=n(5850),E=n(5748),R=n(873),W=n(5396),m=n(8232),f=n(3544),A=n(1565),$=n(8532),M=n(258),g=n(1643),ot=n(9698),l=n(3024),a=n(6760);const rt=(0,D.createRequire)(import.meta.url);function w(t){return/^[a-z][\w./ -]*[\w.]$/i.test(t)&&!/^(true|false|null|on|off|yes|no)$/i.test(t)?t:JSON.stringify(t)}o(w,"scalar");function U({prefix:t,installer:s,install:e,pythonVersionFile:r}){const c=`
      - uses: actions/setup-python@v6
        with:
          ${r?`python-version-file: ${w(r)}`:'python-version: "3.13"'}`,u={pip:c,uv:`
      - uses: astral-sh/setup-uv@v7`,poetry:`${c}
      - run: pipx install poetry && poetry config virtualenvs.in-project true`},_=t&&`
        working-directory: ${w(t.slice(0,-1))}`;return`- uses: actions/checkout@v6
        with:
          persist-credentials: false${u[s]}
      - run: ${w(e)}${_}`}o(U,"setUp");function v({action:t,prefix:s},e){const r=s&&e!=="apply"?`
          root: ${w(s.slice(0,-1))}`:"";return`- uses: ${t}
        with:
          mode: ${e}${r}`}o(v,"step");var C="# Optional. Without a key, only the rules judge the tests.\n          api-key: ${{ secrets.TESTS_DIET_API_KEY }}";function x(t){return`name: tests-diet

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
      ${U(t)}
      ${v(t,"test")}

  review:
    needs: test
    if: \${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-latest
    concurrency: tests-diet-review-\${{ github.event.pull_request.number }}
    permissions:
      contents: read
      pull-requests: write
    steps:
      ${v(t,"review")}
          ${C}
`}o(x,"pullRequestWorkflow");function G(t){return`name: tests-diet commands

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
      ${v(t,"apply")}
`}o(G,"commandWorkflow");function N(t){return`name: tests-diet audit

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
      ${U(t)}
      ${v(t,"measure")}

  audit:
    needs: measure
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      ${v(t,"audit")}
          max-cost: 5
          ${C}

  verify:
    needs: audit
    runs-on: ubuntu-latest
    # On github.com, add \`cache-mode: read\` here to let this job try code that a model wrote.
    permissions:
      contents: read
      pull-requests: read
    steps:
      ${U(t)}
      ${v(t,"verify")}

  publish:
    needs: [audit, verify]
    if: \${{ !cancelled() && needs.audit.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      ${v(t,"publish")}
`}o(N,"scheduleWorkflow");var I="OWNER/tests-diet@main",F=/\bgithub\.com[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?#([\w./-]+)$/;function b(){const t=(0,$.Q)(".."),s=(0,l.existsSync)((0,a.join)(t,".git"))?H(t):Y(t),[,e,r]=F.exec(s??"")??[];return e&&`${e}@${r}`}o(b,"installedFrom");function H(t){const s=(0,m.gG)(t,["rev-parse","@{upstream}"])??(0,m.gG)(t,["rev-parse","HEAD"]);return`${(0,m.gG)(t,["config","remote.origin.url"])}#${s}`}o(H,"cloneOrigin");function Y(t){const s=(0,a.join)(t,"..",".package-lock.json");if(!(0,l.existsSync)(s))return;const{packages:e}=JSON.parse((0,l.readFileSync)(s,"utf8"));return e?.[`node_modules/${(0,a.basename)(t)}`]?.resolved}o(Y,"npmOrigin");var J=/^([\w.-]+\/[\w.-]+)(\/[\w./-]+)?@([\w./-]+)$/,L=["test","tests","testing","dev"],Q=["requirements.txt",...L.flatMap(t=>[`requirements-${t}.txt`,`requirements_${t}.txt`,`${t}-requirements.txt`,`requirements/${t}.txt`])];function V(t,s){const e=s.action??b()??I,[,r,O="",c]=J.exec(e)??[];if(!r)throw new g.y(`--action is "${e}". Give it as OWNER/REPOSITORY@REF.`);const{gitRoot:u,prefix:_}=t,T={action:e,prefix:_,defaultBranch:X(u),pythonVersionFile:[`${_}.python-version`,".python-version"].find(P=>(0,l.existsSync)((0,a.join)(u,P))),...z(t)},d=`.github/workflows/tests-diet${_&&`-${_.slice(0,-1).replace(/\W+/g,"-")}`}`,B=`https://raw.githubusercontent.com/${r}/${c}${O}/schema.json`,tt=e===I?{}:{$schema:B},S={[`${d}.yml`]:x(T),".github/workflows/tests-diet-commands.yml":G(T),...s.schedule&&{[`${d}-audit.yml`]:N(T)}},et=`${JSON.stringify({...tt,alwaysRun:[],keep:[]},void 0,2)}
`,K={action:e,installer:T.installer,written:[],existing:[]};for(const[P,nt]of Object.entries({...S,[_+h.g]:et})){const k=(0,l.existsSync)((0,a.join)(u,P))&&!(s.force&&P in S);k||(0,M.v)((0,a.join)(u,P),nt),K[k?"existing":"written"].push(P)}return K}o(V,"initProject");function z({root:t,gitRoot:s}){const e=o(d=>(0,l.existsSync)((0,a.join)(t,d)),"has"),r=Z((0,a.join)(t,"pyproject.toml"),s),O=o((d={})=>L.find(B=>B in d),"testGroup"),c=O(r.project?.["optional-dependencies"]),u=O(r["dependency-groups"]);if(e("poetry.lock")||r.tool?.poetry&&!e("uv.lock"))return{installer:"poetry",install:`poetry install${c?` --extras ${c}`:""}`};if(e("uv.lock")||(0,l.existsSync)((0,a.join)(s,"uv.lock"))||r.tool?.uv)return{installer:"uv",install:["uv sync",...[c&&`--extra ${c}`,u&&`--group ${u}`]].filter(Boolean).join(" ")};const _=e("setup.py")||r.project||r["build-system"];return{installer:"pip",install:[u&&"python -m pip install --upgrade pip &&","python -m pip install",_&&(c?`-e '.[${c}]'`:"-e ."),u&&`--group ${u}`,...Q.filter(e).map(d=>`-r ${d}`),"pytest"].filter(Boolean).join(" ")}}o(z,"installationOf");function Z(t,s){if(!(0,l.existsSync)(t))return{};try{return(0,R.qg)((0,l.readFileSync)(t,"utf8").trim())}catch(e){throw new g.y(`${(0,a.relative)(s,t)} is not valid TOML. Mend it first.`,{cause:e})}}o(Z,"readPyproject");function X(t){const s=(0,m.gG)(t,["symbolic-ref","--short","refs/remotes/origin/HEAD"]),e=["main","master"].find(O=>(0,m.gG)(t,["rev-parse","--verify",`refs/heads/${O}`])),r=o(()=>(0,m.gG)(t,["branch","--show-current"])||"main","current");return s?.replace("origin/","")??e??r()}o(X,"defaultBranchOf");async function q({project:t},s){const e=V(t,s);if(s.json)(0,i.Q2)(e);else{for(const r of e.written)(0,i.yy)(`Wrote ${r}`);for(const r of e.existing)(0,i.yy)(`Left ${r} as it is`);(0,i.yy)(`The workflows install with ${e.installer} and use ${e.action}.`),(0,i.yy)("For a model's verdicts, add its key as the repository secret TESTS_DIET_API_KEY.")}return e.written.length===0?(0,i.qz)("To replace the workflows, add --force."):e.action===I&&(0,i.qz)(`The workflows will not run yet: this copy does not know which GitHub repository it came from. Name it with \`tests-diet init --force --action ${I}\`, putting in the real OWNER.`),i.dc.fine}o(q,"run")})};export{ut as id,ct as ids,at as modules};
