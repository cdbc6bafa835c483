var D=Object.defineProperty;var e=(x,y)=>D(x,"name",{value:y,configurable:!0});const I=4095,$=[4095],N={1721:((x,y,s)=>{s.d(y,{l:e(()=>P,"l")});var L=s(8995);const w=(0,L.createRequire)(import.meta.url);function b(f){let E="";for(const U of f)E+=String.fromCharCode(U);return btoa(E).replace(/\+/g,"-").replace(/\//g,"_").replace(/=/g,"")}e(b,"base64urlEncode");async function P(){const f=new Uint8Array(32);crypto.getRandomValues(f);const E=b(f),R=new TextEncoder().encode(E),m=await crypto.subtle.digest("SHA-256",R),t=b(new Uint8Array(m));return{verifier:E,challenge:t}}e(P,"generatePKCE")}),353:((x,y,s)=>{s.d(y,{J:e(()=>R,"J"),q:e(()=>U,"q")});var L=s(8995);const w=(0,L.createRequire)(import.meta.url);var b='<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" aria-hidden="true"><path fill="#F09082" d="M165.29 165.29H517.36V400H400V282.65H165.29Z"/><path fill="#4D9ABF" d="M165.29 282.65H282.65V400H400V517.36H282.65V634.72H165.29Z"/><path fill="#F1BE58" d="M517.36 400H634.72V634.72H517.36Z"/></svg>';function P(m){return m.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll(">","&gt;").replaceAll('"',"&quot;").replaceAll("'","&#39;")}e(P,"escapeHtml");var f=`
    :root {
      --text: #18181b;
      --text-dim: #52525b;
      --page-bg: #fafafa;
      --font-sans: ui-sans-serif, system-ui, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Helvetica Neue", Arial, "Noto Sans", sans-serif, "Apple Color Emoji", "Segoe UI Emoji", "Segoe UI Symbol", "Noto Color Emoji";
      --font-mono: ui-monospace, SFMono-Regular, Menlo, Monaco, Consolas, "Liberation Mono", "Courier New", monospace;
    }
    @media (prefers-color-scheme: dark) {
      :root {
        --text: #fafafa;
        --text-dim: #a1a1aa;
        --page-bg: #09090b;
      }
    }
    * { box-sizing: border-box; }
    html { color-scheme: light dark; }
    body {
      margin: 0;
      min-height: 100vh;
      display: flex;
      align-items: center;
      justify-content: center;
      padding: 24px;
      background: var(--page-bg);
      color: var(--text);
      font-family: var(--font-sans);
      text-align: center;
    }
    main {
      width: 100%;
      max-width: 560px;
      display: flex;
      flex-direction: column;
      align-items: center;
      justify-content: center;
    }
    .logo {
      width: 72px;
      height: 72px;
      display: block;
      margin-bottom: 24px;
    }
    h1 {
      margin: 0 0 10px;
      font-size: 28px;
      line-height: 1.15;
      font-weight: 650;
      color: var(--text);
    }
    p {
      margin: 0;
      line-height: 1.7;
      color: var(--text-dim);
      font-size: 15px;
    }
    .details {
      margin-top: 16px;
      font-family: var(--font-mono);
      font-size: 13px;
      color: var(--text-dim);
      white-space: pre-wrap;
      word-break: break-word;
    }
  `;function E(m){const t=P(m.title),o=P(m.heading),l=P(m.message),c=m.details?P(m.details):void 0;return`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <title>${t}</title>
  <style>${f}</style>
</head>
<body>
  <main>
    <div class="logo">${b}</div>
    <h1>${o}</h1>
    <p>${l}</p>
    ${c?`<div class="details">${c}</div>`:""}
  </main>
</body>
</html>`}e(E,"oauthPageHtml");function U(m){return E({title:"Authentication successful",heading:"Authentication successful",message:m})}e(U,"oauthSuccessHtml");function R(m,t){return E({title:"Authentication failed",heading:"Authentication failed",message:m,details:t})}e(R,"oauthErrorHtml")}),5118:((x,y,s)=>{s.d(y,{D5:e(()=>m,"D5"),XW:e(()=>U,"XW"),hz:e(()=>R,"hz"),uv:e(()=>E,"uv")});var L=s(8995),w=s(353),b=s(7067);const P=(0,L.createRequire)(import.meta.url);function f(t,o,l){t.writeHead(o,{"content-type":"text/html; charset=utf-8","cache-control":"no-store"}),t.end(l)}e(f,"sendPage");async function E(t){const{providerName:o,signal:l}=t;if(l?.aborted)throw new Error("Login cancelled");let c=e(()=>{},"resolveWait"),d=e(()=>{},"rejectWait");const p=new Promise((h,n)=>{c=h,d=n});p.catch(()=>{});let g=!1,A="",r=!1,i;const _=e(()=>a({error:new Error("Login cancelled")}),"onAbort"),a=e(h=>{r||(r=!0,i&&clearTimeout(i),l?.removeEventListener("abort",_),"error"in h?d(h.error):c(h.value))},"finish"),u=(0,b.createServer)((h,n)=>{(async()=>{const S=new URL(h.url??"/","http://localhost");if(h.method!=="GET"||S.pathname!==t.path){f(n,404,(0,w.J)("Callback route not found."));return}if(t.state!==void 0&&S.searchParams.get("state")!==t.state){f(n,400,(0,w.J)("State mismatch."));return}if(g||r){f(n,409,(0,w.J)("This sign-in has already been handled."));return}const C=S.searchParams.get("error");if(C){const M=S.searchParams.get("error_description")??C;f(n,400,(0,w.J)(`${o} authorization failed.`,M)),a({error:new Error(`${o} authorization failed: ${M}`)});return}const T=S.searchParams.get("code");if(!T){f(n,400,(0,w.J)("Missing authorization code."));return}g=!0;try{const M=await t.complete(T,A);f(n,200,(0,w.q)(`Signed in to ${o}. You may now close this page.`)),a({value:M})}catch(M){const k=M instanceof Error?M:new Error(String(M));f(n,502,(0,w.J)(`${o} sign-in failed.`,k.message)),a({error:k})}})()});await new Promise((h,n)=>{u.once("error",n),u.listen(t.port,t.host,()=>{u.off("error",n),h()})});const O=u.address();if(!O||typeof O=="string")throw u.close(),new Error("OAuth callback server did not bind to TCP");u.on("error",h=>a({error:h})),l?.addEventListener("abort",_,{once:!0}),t.timeoutMs!==void 0&&(i=setTimeout(()=>a({error:new Error(`${o} sign-in timed out`)}),t.timeoutMs));const v=t.redirectHost??t.host;return A=`http://${v.includes(":")?`[${v}]`:v}:${O.port}${t.path}`,{redirectUri:A,wait:e(()=>p,"wait"),cancel:e(()=>{g||a({value:void 0})},"cancel"),close:e(()=>{a({error:new Error("OAuth callback server closed")}),u.close(),u.closeAllConnections()},"close")}}e(E,"startOAuthCallbackServer");async function U(t,o){if(!t.catchRedirect)return;const l=new AbortController,c=AbortSignal.any([t.signal,l.signal]),d=await t.catchRedirect({accepts:o.accepts,state:o.state,signal:c});if(!d){l.abort();return}let p=!1;const g=d.wait().then(_=>{p=!0;const a=R(_,o.providerName,o.state);return o.complete(a,d.uri)}),A=Promise.withResolvers(),r=new Promise((_,a)=>{const u=e(()=>a(new Error(t.signal.aborted?"Login cancelled":"OAuth redirect closed")),"onEnd");c.aborted?u():c.addEventListener("abort",u,{once:!0})}),i=Promise.race([g,A.promise,r]).finally(()=>l.abort());return i.catch(()=>{}),{redirectUri:d.uri,wait:e(()=>i,"wait"),cancel:e(()=>{p||A.resolve(void 0)},"cancel"),close:e(()=>l.abort(),"close")}}e(U,"catchOAuthRedirectInApp");function R(t,o,l){let c;try{c=new URL(t.trim())}catch{throw new Error("Expected the full address from the browser's address bar")}if(l!==void 0&&c.searchParams.get("state")!==l)throw new Error("State mismatch");const d=c.searchParams.get("error");if(d)throw new Error(`${o} authorization failed: ${c.searchParams.get("error_description")??d}`);const p=c.searchParams.get("code");if(!p)throw new Error("Missing authorization code");return p}e(R,"authorizationCodeFromRedirect");async function m(t,o,l){const c=new AbortController;let d;const p=t.prompt({type:"manual_code",...l,signal:c.signal}).then(g=>(o?.cancel(),g)).catch(g=>{d=g instanceof Error?g:new Error(String(g)),o?.cancel()});try{const g=await o?.wait();if(d)throw d;if(g!==void 0)return{type:"callback",value:g};const A=await p;if(d)throw d;return{type:"manual",input:A??""}}finally{c.abort()}}e(m,"waitForCallbackOrManualInput")}),4095:((x,y,s)=>{s.r(y),s.d(y,{openRouterOAuth:e(()=>A,"openRouterOAuth")});var L=s(8995),w=s(5118),b=s(1721),P=s(353),f=s(4117),E=s(9698);const U=(0,L.createRequire)(import.meta.url);var R="https://openrouter.ai/auth",m="https://openrouter.ai/api/v1/auth/keys",t=300*1e3,o=3e4;function l(){return(0,f.Y)("PI_OAUTH_CALLBACK_HOST")||"127.0.0.1"}e(l,"getCallbackHost");function c(r){const i=r.trim();if(i){try{return new URL(i).searchParams.get("code")??void 0}catch{}return i.includes("code=")?new URLSearchParams(i).get("code")??void 0:i}}e(c,"parseAuthorizationInput");function d(r){if(typeof r.error_description=="string")return r.error_description;if(typeof r.message=="string")return r.message;if(typeof r.error=="string")return r.error;if(r.error&&typeof r.error=="object"&&!Array.isArray(r.error)){const i=r.error.message;if(typeof i=="string")return i}}e(d,"errorDetail");async function p(r,i,_){if(_.aborted)throw new Error("Login cancelled");const a=new AbortController,u=e(()=>a.abort(_.reason),"onAbort");_.addEventListener("abort",u,{once:!0});const O=setTimeout(()=>a.abort(new Error("OpenRouter OAuth token exchange timed out")),o);let v,h={};try{v=await fetch(m,{method:"POST",headers:{accept:"application/json","content-type":"application/json"},body:JSON.stringify({code:r,code_verifier:i,code_challenge_method:"S256"}),signal:a.signal});try{const n=await v.json();n&&typeof n=="object"&&!Array.isArray(n)&&(h=n)}catch{if(v.ok)throw new Error("OpenRouter OAuth returned invalid JSON")}}catch(n){throw _.aborted?new Error("Login cancelled"):a.signal.aborted?new Error("OpenRouter OAuth token exchange timed out"):n}finally{clearTimeout(O),_.removeEventListener("abort",u)}if(!v.ok){const n=d(h);throw new Error(`OpenRouter OAuth key exchange failed (HTTP ${v.status})${n?`: ${n}`:""}`)}if(typeof h.key!="string"||h.key.length===0)throw new Error('OpenRouter OAuth response carries no "key"');return{type:"oauth",access:h.key,refresh:"",expires:Number.MAX_SAFE_INTEGER}}e(p,"exchangeAuthorizationCode");async function g(r){const{verifier:i,challenge:_}=await(0,b.l)(),a=await(0,w.uv)({providerName:"OpenRouter",host:l(),port:0,path:`/oauth/callback/${crypto.randomUUID()}`,complete:e(u=>p(u,i,r.signal),"complete"),signal:r.signal,timeoutMs:t});try{const u=new URL(R);u.search=new URLSearchParams({callback_url:a.redirectUri,code_challenge:_,code_challenge_method:"S256"}).toString(),r.notify({type:"progress",message:`Listening for OpenRouter OAuth callback on ${a.redirectUri}`}),r.notify({type:"auth_url",url:u.toString(),instructions:"Complete sign-in in your browser. If the browser is on another machine, paste the final redirect URL here."});const O=await(0,w.D5)(r,a,{message:"Complete sign-in in your browser, or paste the authorization code / redirect URL here:",placeholder:a.redirectUri});if(O.type==="callback")return O.value;const v=c(O.input);if(!v)throw new Error("Missing authorization code");return r.notify({type:"progress",message:"Exchanging authorization code for an API key..."}),await p(v,i,r.signal)}finally{a.close()}}e(g,"loginOpenRouter");var A={name:"OpenRouter OAuth",loginLabel:"Sign in with OpenRouter",login:g,async refresh(r,i){return r},async toAuth(r){return{apiKey:r.access}}}})};export{I as id,$ as ids,N as modules};
