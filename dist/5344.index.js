var K=Object.defineProperty;var t=(H,O)=>K(H,"name",{value:O,configurable:!0});const J=5344,j=[5344],V={5344:((H,O,l)=>{l.r(O),l.d(O,{anthropicOAuth:t(()=>D,"anthropicOAuth")});var M=l(8995),v=l(5118),P=l(1721),x=l(353),f=l(4117),b=l(9698);const k=(0,M.createRequire)(import.meta.url);var R=t(e=>atob(e),"decode"),c=R("OWQxYzI1MGEtZTYxYi00NGQ5LTg4ZWQtNTk0NGQxOTYyZjVl"),o="https://claude.ai/oauth/authorize",n="https://platform.claude.com/v1/oauth/token",d=(0,f.Y)("PI_OAUTH_CALLBACK_HOST")||"127.0.0.1",i=53692,u="/callback",E=`http://localhost:${i}${u}`,m="https://platform.claude.com/oauth/code/callback",A="browser",T="copy_code",C="org:create_api_key user:profile user:inference user:sessions:claude_code user:mcp_servers user:file_upload";function $(e){const r=e.trim();if(!r)return{};try{const a=new URL(r);return{code:a.searchParams.get("code")??void 0,state:a.searchParams.get("state")??void 0}}catch{}if(r.includes("#")){const[a,s]=r.split("#",2);return{code:a,state:s}}if(r.includes("code=")){const a=new URLSearchParams(r);return{code:a.get("code")??void 0,state:a.get("state")??void 0}}return{code:r}}t($,"parseAuthorizationInput");function h(e){if(e instanceof Error){const r=[`${e.name}: ${e.message}`],a=e;return a.code&&r.push(`code=${a.code}`),typeof a.errno<"u"&&r.push(`errno=${String(a.errno)}`),typeof e.cause<"u"&&r.push(`cause=${h(e.cause)}`),e.stack&&r.push(`stack=${e.stack}`),r.join("; ")}return String(e)}t(h,"formatErrorDetails");async function p(e,r,a){const s=await fetch(e,{method:"POST",headers:{"Content-Type":"application/json",Accept:"application/json"},body:JSON.stringify(r),signal:AbortSignal.any([a,AbortSignal.timeout(3e4)])}),w=await s.text();if(!s.ok)throw new Error(`HTTP request failed. status=${s.status}; url=${e}; body=${w}`);return w}t(p,"postJson");async function U(e,r,a,s,w){let y;try{y=await p(n,{grant_type:"authorization_code",client_id:c,code:e,state:r,redirect_uri:s,code_verifier:a},w)}catch(S){throw new Error(`Token exchange request failed. url=${n}; redirect_uri=${s}; response_type=authorization_code; details=${h(S)}`)}let L;try{L=JSON.parse(y)}catch(S){throw new Error(`Token exchange returned invalid JSON. url=${n}; body=${y}; details=${h(S)}`)}return{type:"oauth",refresh:L.refresh_token,access:L.access_token,expires:Date.now()+L.expires_in*1e3-300*1e3}}t(U,"exchangeAuthorizationCode");async function I(e){const{verifier:r,challenge:a}=await(0,P.l)(),s=t(L=>(0,v.uv)({providerName:"Anthropic",host:d,port:L,path:u,redirectHost:"localhost",state:r,complete:t(async S=>S,"complete"),signal:e.signal}),"startCallbackServer"),w=await s(i).catch(()=>s(0)).catch(()=>{}),y=w?.redirectUri??E;try{const L=new URLSearchParams({code:"true",client_id:c,response_type:"code",redirect_uri:y,scope:C,code_challenge:a,code_challenge_method:"S256",state:r});e.notify({type:"auth_url",url:`${o}?${L.toString()}`,instructions:"Complete login in your browser. If the browser is on another machine, paste the final redirect URL here."});const S=await(0,v.D5)(e,w,{message:"Complete login in your browser, or paste the authorization code / redirect URL here:",placeholder:y});let B,z=r;if(S.type==="callback")B=S.value;else{const N=$(S.input);if(N.state&&N.state!==r)throw new Error("OAuth state mismatch");B=N.code,z=N.state??r}if(!B)throw new Error("Missing authorization code");return e.notify({type:"progress",message:"Exchanging authorization code for tokens..."}),await U(B,z,r,y,e.signal)}finally{w?.close()}}t(I,"loginAnthropic");async function g(e){const{verifier:r,challenge:a}=await(0,P.l)(),s=new URLSearchParams({code:"true",client_id:c,response_type:"code",redirect_uri:m,scope:C,code_challenge:a,code_challenge_method:"S256",state:r});e.notify({type:"auth_url",url:`${o}?${s.toString()}`,instructions:"Complete login in your browser, then copy the code Anthropic shows and paste it here."});const w=await e.prompt({type:"manual_code",message:"Paste the code Anthropic shows after you sign in:",placeholder:"code#state",signal:e.signal}),y=$(w);if(y.state&&y.state!==r)throw new Error("OAuth state mismatch");if(!y.code)throw new Error("Missing authorization code");return e.notify({type:"progress",message:"Exchanging authorization code for tokens..."}),await U(y.code,y.state??r,r,m,e.signal)}t(g,"loginAnthropicCopyCode");async function _(e,r){let a;try{a=await p(n,{grant_type:"refresh_token",client_id:c,refresh_token:e},r)}catch(w){throw new Error(`Anthropic token refresh request failed. url=${n}; details=${h(w)}`)}let s;try{s=JSON.parse(a)}catch(w){throw new Error(`Anthropic token refresh returned invalid JSON. url=${n}; body=${a}; details=${h(w)}`)}return{type:"oauth",refresh:s.refresh_token,access:s.access_token,expires:Date.now()+s.expires_in*1e3-300*1e3}}t(_,"refreshAnthropicToken");var D={name:"Anthropic (Claude Pro/Max)",isSubscription:!0,async login(e){const r=await e.prompt({type:"select",message:"Select Anthropic login method:",options:[{id:A,label:"Browser login (default)"},{id:T,label:"Copy code login (headless)"}],default:A});if(r===T)return g(e);if(r!==A)throw new Error(`Unknown Anthropic login method: ${r}`);return I(e)},refresh:t((e,r)=>_(e.refresh,r),"refresh"),async toAuth(e){return{apiKey:e.access}}}}),1721:((H,O,l)=>{l.d(O,{l:t(()=>x,"l")});var M=l(8995);const v=(0,M.createRequire)(import.meta.url);function P(f){let b="";for(const k of f)b+=String.fromCharCode(k);return btoa(b).replace(/\+/g,"-").replace(/\//g,"_").replace(/=/g,"")}t(P,"base64urlEncode");async function x(){const f=new Uint8Array(32);crypto.getRandomValues(f);const b=P(f),R=new TextEncoder().encode(b),c=await crypto.subtle.digest("SHA-256",R),o=P(new Uint8Array(c));return{verifier:b,challenge:o}}t(x,"generatePKCE")}),353:((H,O,l)=>{l.d(O,{J:t(()=>R,"J"),q:t(()=>k,"q")});var M=l(8995);const v=(0,M.createRequire)(import.meta.url);var P='<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" aria-hidden="true"><path fill="#F09082" d="M165.29 165.29H517.36V400H400V282.65H165.29Z"/><path fill="#4D9ABF" d="M165.29 282.65H282.65V400H400V517.36H282.65V634.72H165.29Z"/><path fill="#F1BE58" d="M517.36 400H634.72V634.72H517.36Z"/></svg>';function x(c){return c.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll(">","&gt;").replaceAll('"',"&quot;").replaceAll("'","&#39;")}t(x,"escapeHtml");var f=`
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
  `;function b(c){const o=x(c.title),n=x(c.heading),d=x(c.message),i=c.details?x(c.details):void 0;return`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <title>${o}</title>
  <style>${f}</style>
</head>
<body>
  <main>
    <div class="logo">${P}</div>
    <h1>${n}</h1>
    <p>${d}</p>
    ${i?`<div class="details">${i}</div>`:""}
  </main>
</body>
</html>`}t(b,"oauthPageHtml");function k(c){return b({title:"Authentication successful",heading:"Authentication successful",message:c})}t(k,"oauthSuccessHtml");function R(c,o){return b({title:"Authentication failed",heading:"Authentication failed",message:c,details:o})}t(R,"oauthErrorHtml")}),5118:((H,O,l)=>{l.d(O,{D5:t(()=>c,"D5"),XW:t(()=>k,"XW"),hz:t(()=>R,"hz"),uv:t(()=>b,"uv")});var M=l(8995),v=l(353),P=l(7067);const x=(0,M.createRequire)(import.meta.url);function f(o,n,d){o.writeHead(n,{"content-type":"text/html; charset=utf-8","cache-control":"no-store"}),o.end(d)}t(f,"sendPage");async function b(o){const{providerName:n,signal:d}=o;if(d?.aborted)throw new Error("Login cancelled");let i=t(()=>{},"resolveWait"),u=t(()=>{},"rejectWait");const E=new Promise((g,_)=>{i=g,u=_});E.catch(()=>{});let m=!1,A="",T=!1,C;const $=t(()=>h({error:new Error("Login cancelled")}),"onAbort"),h=t(g=>{T||(T=!0,C&&clearTimeout(C),d?.removeEventListener("abort",$),"error"in g?u(g.error):i(g.value))},"finish"),p=(0,P.createServer)((g,_)=>{(async()=>{const D=new URL(g.url??"/","http://localhost");if(g.method!=="GET"||D.pathname!==o.path){f(_,404,(0,v.J)("Callback route not found."));return}if(o.state!==void 0&&D.searchParams.get("state")!==o.state){f(_,400,(0,v.J)("State mismatch."));return}if(m||T){f(_,409,(0,v.J)("This sign-in has already been handled."));return}const e=D.searchParams.get("error");if(e){const a=D.searchParams.get("error_description")??e;f(_,400,(0,v.J)(`${n} authorization failed.`,a)),h({error:new Error(`${n} authorization failed: ${a}`)});return}const r=D.searchParams.get("code");if(!r){f(_,400,(0,v.J)("Missing authorization code."));return}m=!0;try{const a=await o.complete(r,A);f(_,200,(0,v.q)(`Signed in to ${n}. You may now close this page.`)),h({value:a})}catch(a){const s=a instanceof Error?a:new Error(String(a));f(_,502,(0,v.J)(`${n} sign-in failed.`,s.message)),h({error:s})}})()});await new Promise((g,_)=>{p.once("error",_),p.listen(o.port,o.host,()=>{p.off("error",_),g()})});const U=p.address();if(!U||typeof U=="string")throw p.close(),new Error("OAuth callback server did not bind to TCP");p.on("error",g=>h({error:g})),d?.addEventListener("abort",$,{once:!0}),o.timeoutMs!==void 0&&(C=setTimeout(()=>h({error:new Error(`${n} sign-in timed out`)}),o.timeoutMs));const I=o.redirectHost??o.host;return A=`http://${I.includes(":")?`[${I}]`:I}:${U.port}${o.path}`,{redirectUri:A,wait:t(()=>E,"wait"),cancel:t(()=>{m||h({value:void 0})},"cancel"),close:t(()=>{h({error:new Error("OAuth callback server closed")}),p.close(),p.closeAllConnections()},"close")}}t(b,"startOAuthCallbackServer");async function k(o,n){if(!o.catchRedirect)return;const d=new AbortController,i=AbortSignal.any([o.signal,d.signal]),u=await o.catchRedirect({accepts:n.accepts,state:n.state,signal:i});if(!u){d.abort();return}let E=!1;const m=u.wait().then($=>{E=!0;const h=R($,n.providerName,n.state);return n.complete(h,u.uri)}),A=Promise.withResolvers(),T=new Promise(($,h)=>{const p=t(()=>h(new Error(o.signal.aborted?"Login cancelled":"OAuth redirect closed")),"onEnd");i.aborted?p():i.addEventListener("abort",p,{once:!0})}),C=Promise.race([m,A.promise,T]).finally(()=>d.abort());return C.catch(()=>{}),{redirectUri:u.uri,wait:t(()=>C,"wait"),cancel:t(()=>{E||A.resolve(void 0)},"cancel"),close:t(()=>d.abort(),"close")}}t(k,"catchOAuthRedirectInApp");function R(o,n,d){let i;try{i=new URL(o.trim())}catch{throw new Error("Expected the full address from the browser's address bar")}if(d!==void 0&&i.searchParams.get("state")!==d)throw new Error("State mismatch");const u=i.searchParams.get("error");if(u)throw new Error(`${n} authorization failed: ${i.searchParams.get("error_description")??u}`);const E=i.searchParams.get("code");if(!E)throw new Error("Missing authorization code");return E}t(R,"authorizationCodeFromRedirect");async function c(o,n,d){const i=new AbortController;let u;const E=o.prompt({type:"manual_code",...d,signal:i.signal}).then(m=>(n?.cancel(),m)).catch(m=>{u=m instanceof Error?m:new Error(String(m)),n?.cancel()});try{const m=await n?.wait();if(u)throw u;if(m!==void 0)return{type:"callback",value:m};const A=await E;if(u)throw u;return{type:"manual",input:A??""}}finally{i.abort()}}t(c,"waitForCallbackOrManualInput")})};export{J as id,j as ids,V as modules};
