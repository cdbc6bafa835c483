var F=Object.defineProperty;var e=(T,A)=>F(T,"name",{value:A,configurable:!0});const G=3887,X=[3887],Z={1721:((T,A,c)=>{c.d(A,{l:e(()=>E,"l")});var b=c(8995);const p=(0,b.createRequire)(import.meta.url);function g(f){let m="";for(const S of f)m+=String.fromCharCode(S);return btoa(m).replace(/\+/g,"-").replace(/\//g,"_").replace(/=/g,"")}e(g,"base64urlEncode");async function E(){const f=new Uint8Array(32);crypto.getRandomValues(f);const m=g(f),L=new TextEncoder().encode(m),w=await crypto.subtle.digest("SHA-256",L),n=g(new Uint8Array(w));return{verifier:m,challenge:n}}e(E,"generatePKCE")}),2205:((T,A,c)=>{c.d(A,{h:e(()=>g,"h")});var b=c(8995);const p=(0,b.createRequire)(import.meta.url);function g(E){if(typeof E!="string"||!URL.canParse(E))return null;const f=new URL(E);return f.protocol==="https:"||f.protocol==="http:"?f.href:null}e(g,"trustedHttpUrl")}),353:((T,A,c)=>{c.d(A,{J:e(()=>L,"J"),q:e(()=>S,"q")});var b=c(8995);const p=(0,b.createRequire)(import.meta.url);var g='<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" aria-hidden="true"><path fill="#F09082" d="M165.29 165.29H517.36V400H400V282.65H165.29Z"/><path fill="#4D9ABF" d="M165.29 282.65H282.65V400H400V517.36H282.65V634.72H165.29Z"/><path fill="#F1BE58" d="M517.36 400H634.72V634.72H517.36Z"/></svg>';function E(w){return w.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll(">","&gt;").replaceAll('"',"&quot;").replaceAll("'","&#39;")}e(E,"escapeHtml");var f=`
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
  `;function m(w){const n=E(w.title),a=E(w.heading),d=E(w.message),l=w.details?E(w.details):void 0;return`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <title>${n}</title>
  <style>${f}</style>
</head>
<body>
  <main>
    <div class="logo">${g}</div>
    <h1>${a}</h1>
    <p>${d}</p>
    ${l?`<div class="details">${l}</div>`:""}
  </main>
</body>
</html>`}e(m,"oauthPageHtml");function S(w){return m({title:"Authentication successful",heading:"Authentication successful",message:w})}e(S,"oauthSuccessHtml");function L(w,n){return m({title:"Authentication failed",heading:"Authentication failed",message:w,details:n})}e(L,"oauthErrorHtml")}),5118:((T,A,c)=>{c.d(A,{D5:e(()=>w,"D5"),XW:e(()=>S,"XW"),hz:e(()=>L,"hz"),uv:e(()=>m,"uv")});var b=c(8995),p=c(353),g=c(7067);const E=(0,b.createRequire)(import.meta.url);function f(n,a,d){n.writeHead(a,{"content-type":"text/html; charset=utf-8","cache-control":"no-store"}),n.end(d)}e(f,"sendPage");async function m(n){const{providerName:a,signal:d}=n;if(d?.aborted)throw new Error("Login cancelled");let l=e(()=>{},"resolveWait"),h=e(()=>{},"rejectWait");const i=new Promise((M,R)=>{l=M,h=R});i.catch(()=>{});let _=!1,v="",D=!1,x;const C=e(()=>y({error:new Error("Login cancelled")}),"onAbort"),y=e(M=>{D||(D=!0,x&&clearTimeout(x),d?.removeEventListener("abort",C),"error"in M?h(M.error):l(M.value))},"finish"),O=(0,g.createServer)((M,R)=>{(async()=>{const I=new URL(M.url??"/","http://localhost");if(M.method!=="GET"||I.pathname!==n.path){f(R,404,(0,p.J)("Callback route not found."));return}if(n.state!==void 0&&I.searchParams.get("state")!==n.state){f(R,400,(0,p.J)("State mismatch."));return}if(_||D){f(R,409,(0,p.J)("This sign-in has already been handled."));return}const s=I.searchParams.get("error");if(s){const t=I.searchParams.get("error_description")??s;f(R,400,(0,p.J)(`${a} authorization failed.`,t)),y({error:new Error(`${a} authorization failed: ${t}`)});return}const u=I.searchParams.get("code");if(!u){f(R,400,(0,p.J)("Missing authorization code."));return}_=!0;try{const t=await n.complete(u,v);f(R,200,(0,p.q)(`Signed in to ${a}. You may now close this page.`)),y({value:t})}catch(t){const r=t instanceof Error?t:new Error(String(t));f(R,502,(0,p.J)(`${a} sign-in failed.`,r.message)),y({error:r})}})()});await new Promise((M,R)=>{O.once("error",R),O.listen(n.port,n.host,()=>{O.off("error",R),M()})});const U=O.address();if(!U||typeof U=="string")throw O.close(),new Error("OAuth callback server did not bind to TCP");O.on("error",M=>y({error:M})),d?.addEventListener("abort",C,{once:!0}),n.timeoutMs!==void 0&&(x=setTimeout(()=>y({error:new Error(`${a} sign-in timed out`)}),n.timeoutMs));const $=n.redirectHost??n.host;return v=`http://${$.includes(":")?`[${$}]`:$}:${U.port}${n.path}`,{redirectUri:v,wait:e(()=>i,"wait"),cancel:e(()=>{_||y({value:void 0})},"cancel"),close:e(()=>{y({error:new Error("OAuth callback server closed")}),O.close(),O.closeAllConnections()},"close")}}e(m,"startOAuthCallbackServer");async function S(n,a){if(!n.catchRedirect)return;const d=new AbortController,l=AbortSignal.any([n.signal,d.signal]),h=await n.catchRedirect({accepts:a.accepts,state:a.state,signal:l});if(!h){d.abort();return}let i=!1;const _=h.wait().then(C=>{i=!0;const y=L(C,a.providerName,a.state);return a.complete(y,h.uri)}),v=Promise.withResolvers(),D=new Promise((C,y)=>{const O=e(()=>y(new Error(n.signal.aborted?"Login cancelled":"OAuth redirect closed")),"onEnd");l.aborted?O():l.addEventListener("abort",O,{once:!0})}),x=Promise.race([_,v.promise,D]).finally(()=>d.abort());return x.catch(()=>{}),{redirectUri:h.uri,wait:e(()=>x,"wait"),cancel:e(()=>{i||v.resolve(void 0)},"cancel"),close:e(()=>d.abort(),"close")}}e(S,"catchOAuthRedirectInApp");function L(n,a,d){let l;try{l=new URL(n.trim())}catch{throw new Error("Expected the full address from the browser's address bar")}if(d!==void 0&&l.searchParams.get("state")!==d)throw new Error("State mismatch");const h=l.searchParams.get("error");if(h)throw new Error(`${a} authorization failed: ${l.searchParams.get("error_description")??h}`);const i=l.searchParams.get("code");if(!i)throw new Error("Missing authorization code");return i}e(L,"authorizationCodeFromRedirect");async function w(n,a,d){const l=new AbortController;let h;const i=n.prompt({type:"manual_code",...d,signal:l.signal}).then(_=>(a?.cancel(),_)).catch(_=>{h=_ instanceof Error?_:new Error(String(_)),a?.cancel()});try{const _=await a?.wait();if(h)throw h;if(_!==void 0)return{type:"callback",value:_};const v=await i;if(h)throw h;return{type:"manual",input:v??""}}finally{l.abort()}}e(w,"waitForCallbackOrManualInput")}),1539:((T,A,c)=>{c.d(A,{M:e(()=>n,"M")});var b=c(8995);const p=(0,b.createRequire)(import.meta.url);var g="Login cancelled",E="Device flow timed out",f="Device flow timed out after one or more slow_down responses. This is often caused by clock drift in WSL or VM environments. Please sync or restart the VM clock and try again.",m=1e3,S=5,L=5e3;function w(a,d,l){return new Promise((h,i)=>{if(d.aborted){i(new Error(l));return}const _=e(()=>{clearTimeout(v),i(new Error(l))},"onAbort"),v=setTimeout(()=>{d.removeEventListener("abort",_),h()},a);d.addEventListener("abort",_,{once:!0})})}e(w,"abortableSleep");async function n(a){const d=typeof a.expiresInSeconds=="number"?Date.now()+a.expiresInSeconds*1e3:Number.POSITIVE_INFINITY;let l=Math.max(m,Math.floor((a.intervalSeconds??S)*1e3)),h=0;if(a.waitBeforeFirstPoll){const i=d-Date.now();i>0&&await w(Math.min(l,i),a.signal,g)}for(;Date.now()<d;){if(a.signal.aborted)throw new Error(g);const i=await a.poll();if(i.status==="complete")return i.value;if(i.status==="failed")throw new Error(i.message);i.status==="slow_down"&&(h+=1,l=typeof i.intervalSeconds=="number"&&Number.isFinite(i.intervalSeconds)&&i.intervalSeconds>0?Math.max(m,Math.floor(i.intervalSeconds*1e3)):Math.max(m,l+L));const _=d-Date.now();if(_<=0)break;await w(Math.min(l,_),a.signal,g)}throw new Error(h>0?f:E)}e(n,"pollOAuthDeviceCodeFlow")}),3887:((T,A,c)=>{c.r(A),c.d(A,{createRadiusOAuth:e(()=>I,"createRadiusOAuth")});var b=c(8995),p=c(846),g=c(2205),E=c(1539),f=c(900),m=c(5118),S=c(1721),L=c(353),w=c(9698);const n=(0,b.createRequire)(import.meta.url);var a="127.0.0.1",d=1456,l="/oauth/callback",h=6e4,i="browser",_="device-code",v="pi-gateway",D="gateway offline_access",x="urn:ietf:params:oauth:grant-type:device_code";async function C(s,u){const t=await fetch(new URL("/v1/oauth",s),{headers:{accept:"application/json"},signal:u});if(!t.ok)throw new Error(`Could not load Radius OAuth config from ${s}: ${t.status} ${await t.text()}`);const r=await t.json(),o=(0,g.h)(r.authorizationEndpoint);if(!o)throw new Error(`Invalid Radius OAuth config from ${s}`);return{authorizationEndpoint:o}}e(C,"loadRadiusOAuthDiscovery");var y=class extends Error{static{e(this,"OAuthResponseError")}status;oauthError;constructor(s,u,t,r){const o=u?t?`${u}: ${t}`:u:t||String(s);super(`${r}: ${o}`),this.status=s,this.oauthError=u}};async function O(s,u){const t=await s.text().catch(()=>"");let r,o;if(t)try{const P=JSON.parse(t);r=typeof P.error=="string"?P.error:void 0,o=typeof P.error_description=="string"?P.error_description:void 0}catch{o=t}return new y(s.status,r,o,u)}e(O,"readOAuthResponseError");async function U(s,u,t){let r;try{r=await fetch(new URL("/v1/oauth/token",s),{method:"POST",headers:{accept:"application/json","content-type":"application/x-www-form-urlencoded"},body:u,signal:t})}catch(P){throw t.aborted?new Error("Login cancelled"):P}if(!r.ok)throw await O(r,"Radius OAuth token request failed");const o=await r.json();return{type:"oauth",access:o.access_token,refresh:o.refresh_token,expires:Date.now()+o.expires_in*1e3-h,scope:o.scope,gateway:new URL(s).origin}}e(U,"requestOAuthToken");async function $(s,u,t,r){const{verifier:o,challenge:P}=await(0,S.l)(),k=crypto.randomUUID(),B=e((N,H)=>U(s,new URLSearchParams({grant_type:"authorization_code",client_id:v,redirect_uri:H,code:N,code_verifier:o}),r.signal),"exchange"),K=e(N=>(0,m.uv)({providerName:"Radius",host:a,port:N,path:l,state:k,complete:B,signal:r.signal}),"listen"),V=await(0,m.XW)(r,{providerName:"Radius",accepts:{type:"loopback"},state:k,complete:B}),z=V??await K(d).catch(()=>K(0)),{redirectUri:W}=z;try{const N=new URL(u);N.search=new URLSearchParams({response_type:"code",client_id:v,redirect_uri:W,scope:D,code_challenge:P,code_challenge_method:"S256",handoff:"url",state:k,...t===void 0?{}:{product:t}}).toString(),V||r.notify({type:"progress",message:`Listening for OAuth callback on ${W}`}),r.notify({type:"auth_url",url:N.toString(),instructions:"Continue in your browser."});const H=await(0,m.D5)(r,z,{message:"Continue in your browser. If the browser is on another machine, paste the final address from its address bar here:",placeholder:W});if(H.type==="callback")return H.value;const j=(0,m.hz)(H.input,"Radius",k);return r.notify({type:"progress",message:"Exchanging authorization code for tokens..."}),await B(j,W)}finally{z.close()}}e($,"loginWithBrowser");async function M(s,u,t){let r;try{r=await fetch(new URL("/v1/oauth/device",s),{method:"POST",headers:{accept:"application/json","content-type":"application/x-www-form-urlencoded"},body:new URLSearchParams({client_id:v,scope:D,...u===void 0?{}:{product:u}}),signal:t})}catch(k){throw t.aborted?new Error("Login cancelled"):k}if(!r.ok)throw await O(r,"Radius OAuth device authorization failed");const o=await r.json();if(!o.device_code||!o.user_code||!o.verification_uri||!o.expires_in)throw new Error("Radius OAuth device authorization response is missing required fields");const P=(0,g.h)(o.verification_uri);if(!P)throw new Error("Untrusted verification_uri in Radius OAuth device authorization response");return{device_code:o.device_code,user_code:o.user_code,verification_uri:P,expires_in:o.expires_in,interval:o.interval}}e(M,"requestDeviceAuthorization");async function R(s,u,t){const r=await M(s,u,t.signal);return t.notify({type:"device_code",userCode:r.user_code,verificationUri:r.verification_uri,intervalSeconds:r.interval,expiresInSeconds:r.expires_in}),(0,E.M)({intervalSeconds:r.interval,expiresInSeconds:r.expires_in,signal:t.signal,poll:e(async()=>{try{return{status:"complete",value:await U(s,new URLSearchParams({grant_type:x,client_id:v,device_code:r.device_code}),t.signal)}}catch(o){if(!(o instanceof y))throw o;switch(o.oauthError){case"authorization_pending":return{status:"pending"};case"slow_down":return{status:"slow_down"};case"expired_token":return{status:"failed",message:"Device authorization expired."};case"access_denied":return{status:"failed",message:"Device authorization was denied."};default:throw o}}},"poll")})}e(R,"loginWithDeviceCode");function I(s){const u=(0,p.H1)(s.gateway);return{name:s.name,async login(t){const r=await t.prompt({type:"select",message:`Sign in to ${s.name}:`,options:[{id:i,label:"Sign in with browser (recommended)"},{id:_,label:"Sign in with device code (when signing in from another device)"}],default:i});if(r===_)return R(u,s.product,t);if(r===i){const o=await C(u,t.signal);return $(u,o.authorizationEndpoint,s.product,t)}throw new Error(`Unknown ${s.name} sign-in method: ${r}`)},async refresh(t,r){return(0,p.M)(t,u),await U(u,new URLSearchParams({grant_type:"refresh_token",client_id:v,refresh_token:t.refresh}),r)},async toAuth(t){return(0,p.M)(t,u),{apiKey:t.access}}}}e(I,"createRadiusOAuth")})};export{G as id,X as ids,Z as modules};
