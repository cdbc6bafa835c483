var ee=Object.defineProperty;var e=(N,O)=>ee(N,"name",{value:O,configurable:!0});const re=7739,oe=[7739],ae={1721:((N,O,u)=>{u.d(O,{l:e(()=>b,"l")});var P=u(8995);const C=(0,P.createRequire)(import.meta.url);function y(_){let p="";for(const x of _)p+=String.fromCharCode(x);return btoa(p).replace(/\+/g,"-").replace(/\//g,"_").replace(/=/g,"")}e(y,"base64urlEncode");async function b(){const _=new Uint8Array(32);crypto.getRandomValues(_);const p=y(_),M=new TextEncoder().encode(p),f=await crypto.subtle.digest("SHA-256",M),i=y(new Uint8Array(f));return{verifier:p,challenge:i}}e(b,"generatePKCE")}),353:((N,O,u)=>{u.d(O,{J:e(()=>M,"J"),q:e(()=>x,"q")});var P=u(8995);const C=(0,P.createRequire)(import.meta.url);var y='<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" aria-hidden="true"><path fill="#F09082" d="M165.29 165.29H517.36V400H400V282.65H165.29Z"/><path fill="#4D9ABF" d="M165.29 282.65H282.65V400H400V517.36H282.65V634.72H165.29Z"/><path fill="#F1BE58" d="M517.36 400H634.72V634.72H517.36Z"/></svg>';function b(f){return f.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll(">","&gt;").replaceAll('"',"&quot;").replaceAll("'","&#39;")}e(b,"escapeHtml");var _=`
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
  `;function p(f){const i=b(f.title),a=b(f.heading),l=b(f.message),s=f.details?b(f.details):void 0;return`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <title>${i}</title>
  <style>${_}</style>
</head>
<body>
  <main>
    <div class="logo">${y}</div>
    <h1>${a}</h1>
    <p>${l}</p>
    ${s?`<div class="details">${s}</div>`:""}
  </main>
</body>
</html>`}e(p,"oauthPageHtml");function x(f){return p({title:"Authentication successful",heading:"Authentication successful",message:f})}e(x,"oauthSuccessHtml");function M(f,i){return p({title:"Authentication failed",heading:"Authentication failed",message:f,details:i})}e(M,"oauthErrorHtml")}),5118:((N,O,u)=>{u.d(O,{D5:e(()=>f,"D5"),XW:e(()=>x,"XW"),hz:e(()=>M,"hz"),uv:e(()=>p,"uv")});var P=u(8995),C=u(353),y=u(7067);const b=(0,P.createRequire)(import.meta.url);function _(i,a,l){i.writeHead(a,{"content-type":"text/html; charset=utf-8","cache-control":"no-store"}),i.end(l)}e(_,"sendPage");async function p(i){const{providerName:a,signal:l}=i;if(l?.aborted)throw new Error("Login cancelled");let s=e(()=>{},"resolveWait"),h=e(()=>{},"rejectWait");const c=new Promise((g,E)=>{s=g,h=E});c.catch(()=>{});let m=!1,I="",R=!1,T;const D=e(()=>w({error:new Error("Login cancelled")}),"onAbort"),w=e(g=>{R||(R=!0,T&&clearTimeout(T),l?.removeEventListener("abort",D),"error"in g?h(g.error):s(g.value))},"finish"),A=(0,y.createServer)((g,E)=>{(async()=>{const L=new URL(g.url??"/","http://localhost");if(g.method!=="GET"||L.pathname!==i.path){_(E,404,(0,C.J)("Callback route not found."));return}if(i.state!==void 0&&L.searchParams.get("state")!==i.state){_(E,400,(0,C.J)("State mismatch."));return}if(m||R){_(E,409,(0,C.J)("This sign-in has already been handled."));return}const k=L.searchParams.get("error");if(k){const S=L.searchParams.get("error_description")??k;_(E,400,(0,C.J)(`${a} authorization failed.`,S)),w({error:new Error(`${a} authorization failed: ${S}`)});return}const B=L.searchParams.get("code");if(!B){_(E,400,(0,C.J)("Missing authorization code."));return}m=!0;try{const S=await i.complete(B,I);_(E,200,(0,C.q)(`Signed in to ${a}. You may now close this page.`)),w({value:S})}catch(S){const J=S instanceof Error?S:new Error(String(S));_(E,502,(0,C.J)(`${a} sign-in failed.`,J.message)),w({error:J})}})()});await new Promise((g,E)=>{A.once("error",E),A.listen(i.port,i.host,()=>{A.off("error",E),g()})});const $=A.address();if(!$||typeof $=="string")throw A.close(),new Error("OAuth callback server did not bind to TCP");A.on("error",g=>w({error:g})),l?.addEventListener("abort",D,{once:!0}),i.timeoutMs!==void 0&&(T=setTimeout(()=>w({error:new Error(`${a} sign-in timed out`)}),i.timeoutMs));const H=i.redirectHost??i.host;return I=`http://${H.includes(":")?`[${H}]`:H}:${$.port}${i.path}`,{redirectUri:I,wait:e(()=>c,"wait"),cancel:e(()=>{m||w({value:void 0})},"cancel"),close:e(()=>{w({error:new Error("OAuth callback server closed")}),A.close(),A.closeAllConnections()},"close")}}e(p,"startOAuthCallbackServer");async function x(i,a){if(!i.catchRedirect)return;const l=new AbortController,s=AbortSignal.any([i.signal,l.signal]),h=await i.catchRedirect({accepts:a.accepts,state:a.state,signal:s});if(!h){l.abort();return}let c=!1;const m=h.wait().then(D=>{c=!0;const w=M(D,a.providerName,a.state);return a.complete(w,h.uri)}),I=Promise.withResolvers(),R=new Promise((D,w)=>{const A=e(()=>w(new Error(i.signal.aborted?"Login cancelled":"OAuth redirect closed")),"onEnd");s.aborted?A():s.addEventListener("abort",A,{once:!0})}),T=Promise.race([m,I.promise,R]).finally(()=>l.abort());return T.catch(()=>{}),{redirectUri:h.uri,wait:e(()=>T,"wait"),cancel:e(()=>{c||I.resolve(void 0)},"cancel"),close:e(()=>l.abort(),"close")}}e(x,"catchOAuthRedirectInApp");function M(i,a,l){let s;try{s=new URL(i.trim())}catch{throw new Error("Expected the full address from the browser's address bar")}if(l!==void 0&&s.searchParams.get("state")!==l)throw new Error("State mismatch");const h=s.searchParams.get("error");if(h)throw new Error(`${a} authorization failed: ${s.searchParams.get("error_description")??h}`);const c=s.searchParams.get("code");if(!c)throw new Error("Missing authorization code");return c}e(M,"authorizationCodeFromRedirect");async function f(i,a,l){const s=new AbortController;let h;const c=i.prompt({type:"manual_code",...l,signal:s.signal}).then(m=>(a?.cancel(),m)).catch(m=>{h=m instanceof Error?m:new Error(String(m)),a?.cancel()});try{const m=await a?.wait();if(h)throw h;if(m!==void 0)return{type:"callback",value:m};const I=await c;if(h)throw h;return{type:"manual",input:I??""}}finally{s.abort()}}e(f,"waitForCallbackOrManualInput")}),1539:((N,O,u)=>{u.d(O,{M:e(()=>i,"M")});var P=u(8995);const C=(0,P.createRequire)(import.meta.url);var y="Login cancelled",b="Device flow timed out",_="Device flow timed out after one or more slow_down responses. This is often caused by clock drift in WSL or VM environments. Please sync or restart the VM clock and try again.",p=1e3,x=5,M=5e3;function f(a,l,s){return new Promise((h,c)=>{if(l.aborted){c(new Error(s));return}const m=e(()=>{clearTimeout(I),c(new Error(s))},"onAbort"),I=setTimeout(()=>{l.removeEventListener("abort",m),h()},a);l.addEventListener("abort",m,{once:!0})})}e(f,"abortableSleep");async function i(a){const l=typeof a.expiresInSeconds=="number"?Date.now()+a.expiresInSeconds*1e3:Number.POSITIVE_INFINITY;let s=Math.max(p,Math.floor((a.intervalSeconds??x)*1e3)),h=0;if(a.waitBeforeFirstPoll){const c=l-Date.now();c>0&&await f(Math.min(s,c),a.signal,y)}for(;Date.now()<l;){if(a.signal.aborted)throw new Error(y);const c=await a.poll();if(c.status==="complete")return c.value;if(c.status==="failed")throw new Error(c.message);c.status==="slow_down"&&(h+=1,s=typeof c.intervalSeconds=="number"&&Number.isFinite(c.intervalSeconds)&&c.intervalSeconds>0?Math.max(p,Math.floor(c.intervalSeconds*1e3)):Math.max(p,s+M));const m=l-Date.now();if(m<=0)break;await f(Math.min(s,m),a.signal,y)}throw new Error(h>0?_:b)}e(i,"pollOAuthDeviceCodeFlow")}),7739:((N,O,u)=>{u.r(O),u.d(O,{openaiCodexOAuth:e(()=>q,"openaiCodexOAuth")});var P=u(8995),C=u(1539),y=u(5118),b=u(1721),_=u(353),p=u(4117),x=u(9698);const M=(0,P.createRequire)(import.meta.url);var f=null;typeof process<"u"&&(process.versions?.node||process.versions?.bun)&&Promise.resolve().then(u.t.bind(u,7598,19)).then(t=>{f=t.randomBytes});var i="app_EMoamEEZ73f0CkXaXp7hrann",a="https://auth.openai.com",l=`${a}/oauth/authorize`,s=`${a}/oauth/token`,h="http://localhost:1455/auth/callback",c=`${a}/api/accounts/deviceauth/usercode`,m=`${a}/api/accounts/deviceauth/token`,I=`${a}/codex/device`,R=`${a}/deviceauth/callback`,T=900,D="browser",w="device_code",A="openid profile email offline_access",$="https://api.openai.com/auth";function H(){return(0,p.Y)("PI_OAUTH_CALLBACK_HOST")||"127.0.0.1"}e(H,"getCallbackHost");function g(){if(!f)throw new Error("OpenAI Codex OAuth is only available in Node.js environments");return f(16).toString("hex")}e(g,"createState");function E(t){const r=t.trim();if(!r)return{};try{const n=new URL(r);return{code:n.searchParams.get("code")??void 0,state:n.searchParams.get("state")??void 0}}catch{}if(r.includes("#")){const[n,o]=r.split("#",2);return{code:n,state:o}}if(r.includes("code=")){const n=new URLSearchParams(r);return{code:n.get("code")??void 0,state:n.get("state")??void 0}}return{code:r}}e(E,"parseAuthorizationInput");function L(t){try{const r=t.split(".");if(r.length!==3)return null;const n=r[1]??"",o=atob(n);return JSON.parse(o)}catch{return null}}e(L,"decodeJwt");async function k(t,r){try{return await fetch(t,r)}catch(n){throw r.signal?.aborted?new Error("Login cancelled"):n}}e(k,"fetchWithLoginCancellation");async function B(t,r){if(!t.ok){const d=await t.text().catch(()=>"");throw new Error(`OpenAI Codex token ${r} failed (${t.status}): ${d||t.statusText}`)}const o=await t.json();if(!o?.access_token||!o.refresh_token||typeof o.expires_in!="number")throw new Error(`OpenAI Codex token ${r} response missing fields: ${JSON.stringify(o)}`);return{access:o.access_token,refresh:o.refresh_token,expires:Date.now()+o.expires_in*1e3}}e(B,"readTokenResponse");async function S(t,r,n,o){const d=await k(s,{method:"POST",headers:{"Content-Type":"application/x-www-form-urlencoded"},body:new URLSearchParams({grant_type:"authorization_code",client_id:i,code:t,code_verifier:r,redirect_uri:n}),signal:o});return B(d,"exchange")}e(S,"exchangeAuthorizationCode");async function J(t,r){let n;try{n=await fetch(s,{method:"POST",headers:{"Content-Type":"application/x-www-form-urlencoded"},body:new URLSearchParams({grant_type:"refresh_token",refresh_token:t,client_id:i}),signal:r})}catch(o){throw new Error(`OpenAI Codex token refresh error: ${o instanceof Error?o.message:String(o)}`)}return B(n,"refresh")}e(J,"refreshAccessToken");async function F(t){const r=await k(c,{method:"POST",headers:{"Content-Type":"application/json"},body:JSON.stringify({client_id:i}),signal:t});if(!r.ok){if(r.status===404)throw new Error("OpenAI Codex device code login is not enabled for this server. Use browser login or verify the server URL.");const U=await r.text().catch(()=>"");throw new Error(`OpenAI Codex device code request failed with status ${r.status}${U?`: ${U}`:""}`)}const o=await r.json(),d=typeof o?.interval=="string"?Number(o.interval.trim()):o?.interval;if(!o?.device_auth_id||!o.user_code||typeof d!="number"||!Number.isFinite(d)||d<0)throw new Error(`Invalid OpenAI Codex device code response: ${JSON.stringify(o)}`);return{deviceAuthId:o.device_auth_id,userCode:o.user_code,intervalSeconds:d}}e(F,"startOpenAICodexDeviceAuth");async function K(t,r){return(0,C.M)({intervalSeconds:t.intervalSeconds,expiresInSeconds:T,signal:r,poll:e(async()=>{const n=await k(m,{method:"POST",headers:{"Content-Type":"application/json"},body:JSON.stringify({device_auth_id:t.deviceAuthId,user_code:t.userCode}),signal:r});if(n.ok){const v=await n.json();return!v?.authorization_code||!v.code_verifier?{status:"failed",message:`Invalid OpenAI Codex device auth token response: ${JSON.stringify(v)}`}:{status:"complete",value:{authorizationCode:v.authorization_code,codeVerifier:v.code_verifier}}}if(n.status===403||n.status===404)return{status:"pending"};const o=await n.text().catch(()=>"");let d;try{const v=JSON.parse(o)?.error;d=typeof v=="object"?v?.code:v}catch{}return d==="deviceauth_authorization_pending"?{status:"pending"}:d==="slow_down"?{status:"slow_down"}:{status:"failed",message:`OpenAI Codex device auth failed with status ${n.status}${o?`: ${o}`:""}`}},"poll")})}e(K,"pollOpenAICodexDeviceAuth");async function X(t="pi"){const{verifier:r,challenge:n}=await(0,b.l)(),o=g(),d=new URL(l);return d.searchParams.set("response_type","code"),d.searchParams.set("client_id",i),d.searchParams.set("redirect_uri",h),d.searchParams.set("scope",A),d.searchParams.set("code_challenge",n),d.searchParams.set("code_challenge_method","S256"),d.searchParams.set("state",o),d.searchParams.set("id_token_add_organizations","true"),d.searchParams.set("codex_cli_simplified_flow","true"),d.searchParams.set("originator",t),{verifier:r,state:o,url:d.toString()}}e(X,"createAuthorizationFlow");function G(t){const o=L(t)?.[$]?.chatgpt_account_id;return typeof o=="string"&&o.length>0?o:null}e(G,"getAccountId");function W(t){const r=G(t.access);if(!r)throw new Error("Failed to extract accountId from token");return{type:"oauth",access:t.access,refresh:t.refresh,expires:t.expires,accountId:r}}e(W,"credentialsFromToken");async function j(t,r,n,o){return W(await S(t,r,n,o))}e(j,"exchangeAuthorizationCodeForCredentials");async function Z(t){const r=await F(t.signal);t.notify({type:"device_code",userCode:r.userCode,verificationUri:I,intervalSeconds:r.intervalSeconds,expiresInSeconds:T});const n=await K(r,t.signal);return j(n.authorizationCode,n.codeVerifier,R,t.signal)}e(Z,"loginOpenAICodexDeviceCode");async function Y(t,r){const{verifier:n,state:o,url:d}=await X(r?.agentName),U=await(0,y.uv)({providerName:"OpenAI",host:H(),port:1455,path:"/auth/callback",state:o,complete:e(async v=>v,"complete"),signal:t.signal}).catch(()=>{});t.notify({type:"auth_url",url:d,instructions:"A browser window should open. Complete login to finish."});try{const v=await(0,y.D5)(t,U,{message:"Complete login in your browser, or paste the authorization code / redirect URL here:",placeholder:h});let z;if(v.type==="callback")z=v.value;else{const V=E(v.input);if(V.state&&V.state!==o)throw new Error("State mismatch");z=V.code}if(!z)throw new Error("Missing authorization code");return await j(z,n,h,t.signal)}finally{U?.close()}}e(Y,"loginOpenAICodex");async function Q(t,r){return W(await J(t,r))}e(Q,"refreshOpenAICodexToken");var q={name:"OpenAI (ChatGPT Plus/Pro)",isSubscription:!0,async login(t,r){const n=await t.prompt({type:"select",message:"Select OpenAI Codex login method:",options:[{id:D,label:"Browser login (default)"},{id:w,label:"Device code login (headless)"}],default:D});if(n===w)return Z(t);if(n!==D)throw new Error(`Unknown OpenAI Codex login method: ${n}`);return Y(t,r)},refresh:e((t,r)=>Q(t.refresh,r),"refresh"),async toAuth(t){return{apiKey:t.access}}}})};export{re as id,oe as ids,ae as modules};
