var V=Object.defineProperty;var e=(H,U)=>V(H,"name",{value:U,configurable:!0});const Z=9456,X=[9456],Y={1721:((H,U,g)=>{g.d(U,{l:e(()=>I,"l")});var $=g(8995);const b=(0,$.createRequire)(import.meta.url);function T(m){let P="";for(const M of m)P+=String.fromCharCode(M);return btoa(P).replace(/\+/g,"-").replace(/\//g,"_").replace(/=/g,"")}e(T,"base64urlEncode");async function I(){const m=new Uint8Array(32);crypto.getRandomValues(m);const P=T(m),x=new TextEncoder().encode(P),f=await crypto.subtle.digest("SHA-256",x),o=T(new Uint8Array(f));return{verifier:P,challenge:o}}e(I,"generatePKCE")}),353:((H,U,g)=>{g.d(U,{J:e(()=>x,"J"),q:e(()=>M,"q")});var $=g(8995);const b=(0,$.createRequire)(import.meta.url);var T='<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" aria-hidden="true"><path fill="#F09082" d="M165.29 165.29H517.36V400H400V282.65H165.29Z"/><path fill="#4D9ABF" d="M165.29 282.65H282.65V400H400V517.36H282.65V634.72H165.29Z"/><path fill="#F1BE58" d="M517.36 400H634.72V634.72H517.36Z"/></svg>';function I(f){return f.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll(">","&gt;").replaceAll('"',"&quot;").replaceAll("'","&#39;")}e(I,"escapeHtml");var m=`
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
  `;function P(f){const o=I(f.title),c=I(f.heading),u=I(f.message),l=f.details?I(f.details):void 0;return`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <title>${o}</title>
  <style>${m}</style>
</head>
<body>
  <main>
    <div class="logo">${T}</div>
    <h1>${c}</h1>
    <p>${u}</p>
    ${l?`<div class="details">${l}</div>`:""}
  </main>
</body>
</html>`}e(P,"oauthPageHtml");function M(f){return P({title:"Authentication successful",heading:"Authentication successful",message:f})}e(M,"oauthSuccessHtml");function x(f,o){return P({title:"Authentication failed",heading:"Authentication failed",message:f,details:o})}e(x,"oauthErrorHtml")}),5118:((H,U,g)=>{g.d(U,{D5:e(()=>f,"D5"),XW:e(()=>M,"XW"),hz:e(()=>x,"hz"),uv:e(()=>P,"uv")});var $=g(8995),b=g(353),T=g(7067);const I=(0,$.createRequire)(import.meta.url);function m(o,c,u){o.writeHead(c,{"content-type":"text/html; charset=utf-8","cache-control":"no-store"}),o.end(u)}e(m,"sendPage");async function P(o){const{providerName:c,signal:u}=o;if(u?.aborted)throw new Error("Login cancelled");let l=e(()=>{},"resolveWait"),p=e(()=>{},"rejectWait");const w=new Promise((v,E)=>{l=v,p=E});w.catch(()=>{});let d=!1,S="",K=!1,O;const D=e(()=>_({error:new Error("Login cancelled")}),"onAbort"),_=e(v=>{K||(K=!0,O&&clearTimeout(O),u?.removeEventListener("abort",D),"error"in v?p(v.error):l(v.value))},"finish"),A=(0,T.createServer)((v,E)=>{(async()=>{const R=new URL(v.url??"/","http://localhost");if(v.method!=="GET"||R.pathname!==o.path){m(E,404,(0,b.J)("Callback route not found."));return}if(o.state!==void 0&&R.searchParams.get("state")!==o.state){m(E,400,(0,b.J)("State mismatch."));return}if(d||K){m(E,409,(0,b.J)("This sign-in has already been handled."));return}const B=R.searchParams.get("error");if(B){const r=R.searchParams.get("error_description")??B;m(E,400,(0,b.J)(`${c} authorization failed.`,r)),_({error:new Error(`${c} authorization failed: ${r}`)});return}const J=R.searchParams.get("code");if(!J){m(E,400,(0,b.J)("Missing authorization code."));return}d=!0;try{const r=await o.complete(J,S);m(E,200,(0,b.q)(`Signed in to ${c}. You may now close this page.`)),_({value:r})}catch(r){const t=r instanceof Error?r:new Error(String(r));m(E,502,(0,b.J)(`${c} sign-in failed.`,t.message)),_({error:t})}})()});await new Promise((v,E)=>{A.once("error",E),A.listen(o.port,o.host,()=>{A.off("error",E),v()})});const N=A.address();if(!N||typeof N=="string")throw A.close(),new Error("OAuth callback server did not bind to TCP");A.on("error",v=>_({error:v})),u?.addEventListener("abort",D,{once:!0}),o.timeoutMs!==void 0&&(O=setTimeout(()=>_({error:new Error(`${c} sign-in timed out`)}),o.timeoutMs));const G=o.redirectHost??o.host;return S=`http://${G.includes(":")?`[${G}]`:G}:${N.port}${o.path}`,{redirectUri:S,wait:e(()=>w,"wait"),cancel:e(()=>{d||_({value:void 0})},"cancel"),close:e(()=>{_({error:new Error("OAuth callback server closed")}),A.close(),A.closeAllConnections()},"close")}}e(P,"startOAuthCallbackServer");async function M(o,c){if(!o.catchRedirect)return;const u=new AbortController,l=AbortSignal.any([o.signal,u.signal]),p=await o.catchRedirect({accepts:c.accepts,state:c.state,signal:l});if(!p){u.abort();return}let w=!1;const d=p.wait().then(D=>{w=!0;const _=x(D,c.providerName,c.state);return c.complete(_,p.uri)}),S=Promise.withResolvers(),K=new Promise((D,_)=>{const A=e(()=>_(new Error(o.signal.aborted?"Login cancelled":"OAuth redirect closed")),"onEnd");l.aborted?A():l.addEventListener("abort",A,{once:!0})}),O=Promise.race([d,S.promise,K]).finally(()=>u.abort());return O.catch(()=>{}),{redirectUri:p.uri,wait:e(()=>O,"wait"),cancel:e(()=>{w||S.resolve(void 0)},"cancel"),close:e(()=>u.abort(),"close")}}e(M,"catchOAuthRedirectInApp");function x(o,c,u){let l;try{l=new URL(o.trim())}catch{throw new Error("Expected the full address from the browser's address bar")}if(u!==void 0&&l.searchParams.get("state")!==u)throw new Error("State mismatch");const p=l.searchParams.get("error");if(p)throw new Error(`${c} authorization failed: ${l.searchParams.get("error_description")??p}`);const w=l.searchParams.get("code");if(!w)throw new Error("Missing authorization code");return w}e(x,"authorizationCodeFromRedirect");async function f(o,c,u){const l=new AbortController;let p;const w=o.prompt({type:"manual_code",...u,signal:l.signal}).then(d=>(c?.cancel(),d)).catch(d=>{p=d instanceof Error?d:new Error(String(d)),c?.cancel()});try{const d=await c?.wait();if(p)throw p;if(d!==void 0)return{type:"callback",value:d};const S=await w;if(p)throw p;return{type:"manual",input:S??""}}finally{l.abort()}}e(f,"waitForCallbackOrManualInput")}),9456:((H,U,g)=>{g.r(U),g.d(U,{createGoogleAiUltraOAuth:e(()=>J,"createGoogleAiUltraOAuth")});var $=g(8995),b=g(5118),T=g(1721),I=g(353),m=g(9698);const P=(0,$.createRequire)(import.meta.url);var M="https://accounts.google.com/o/oauth2/v2/auth",x="https://oauth2.googleapis.com/token",f="https://www.googleapis.com/auth/generative-language.peruserquota",o=`openid email profile ${f}`,c="/oauth2callback",u=600*1e3,l="Your Google AI Ultra plan sign-in is no longer valid. Run /login to sign in again.",p="https://ai.google.dev/gemini-api/terms#unpaid-services",w=new TextEncoder;function d(r){return Buffer.from(new Uint8Array(r)).toString("base64url")}e(d,"base64url");function S(r){return d(crypto.getRandomValues(new Uint8Array(r)))}e(S,"randomToken");async function K(){const{privateKey:r}=await crypto.subtle.generateKey({name:"ECDSA",namedCurve:"P-256"},!0,["sign"]),{kty:t,crv:a,x:s,y:n,d:i}=await crypto.subtle.exportKey("jwk",r);if(!t||!a||!s||!n||!i)throw new Error("Failed to export DPoP key");return{kty:t,crv:a,x:s,y:n,d:i}}e(K,"createDpopKey");async function O(r,t){const{kty:a,crv:s,x:n,y:i}=r,h={typ:"dpop+jwt",alg:"ES256",jwk:{kty:a,crv:s,x:n,y:i}},{iat:y=Math.floor(Date.now()/1e3),...k}=t,L={...k,htm:"POST",htu:x,iat:y},C=`${d(w.encode(JSON.stringify(h)))}.${d(w.encode(JSON.stringify(L)))}`,j=await crypto.subtle.importKey("jwk",r,{name:"ECDSA",namedCurve:"P-256"},!1,["sign"]),z=await crypto.subtle.sign({name:"ECDSA",hash:"SHA-256"},j,w.encode(C));return`${C}.${d(z)}`}e(O,"createDpopProof");async function D(r,t,a,s){const n=await fetch(x,{method:"POST",headers:{"Content-Type":"application/x-www-form-urlencoded",Accept:"application/json",DPoP:a},body:new URLSearchParams({...t,client_id:r.clientId,client_secret:r.clientSecret}),signal:AbortSignal.any([s,AbortSignal.timeout(3e4)])}),i=await n.text();let h;try{h=JSON.parse(i)}catch{h={error:`HTTP ${n.status}`,error_description:i}}const y=Date.parse(n.headers.get("date")??"");return{status:n.status,body:h,nonce:n.headers.get("dpop-nonce")??void 0,serverTime:Number.isNaN(y)?void 0:Math.floor(y/1e3)}}e(D,"postToken");function _(r,t,a){return new Error(`${r}: ${t} ${a.error??""} ${a.error_description??""}`.trim())}e(_,"describeTokenError");function A(r,t,a){if(!r)throw new Error("Google sign-in returned no ID token");const s=JSON.parse(Buffer.from(r.split(".")[1]??"","base64url").toString("utf8")),n=s.iss==="https://accounts.google.com"||s.iss==="accounts.google.com",i=(s.exp??0)*1e3>Date.now()-6e4;if(!n||s.aud!==a||s.nonce!==t||!i)throw new Error("Google sign-in returned an ID token that failed validation")}e(A,"checkIdToken");async function N(r,t){const{verifier:a,challenge:s}=await(0,T.l)(),n=S(32),i=S(32),h=await K(),y=e(L=>G(r,L,{verifier:a,nonce:i,dpopKey:h,redirectUri:k.redirectUri},t),"finish"),k=await(0,b.uv)({providerName:"Google AI Ultra plan",host:"127.0.0.1",port:0,path:c,state:n,complete:y,signal:t.signal,timeoutMs:u});try{const L=new URLSearchParams({client_id:r.clientId,redirect_uri:k.redirectUri,response_type:"code",scope:o,code_challenge:s,code_challenge_method:"S256",state:n,nonce:i});t.notify({type:"auth_url",url:`${M}?${L.toString()}`}),t.notify({type:"info",message:"Requests on the Google AI Ultra plan follow Google's Unpaid Services terms: Google may log and review prompts and responses.",links:[{label:"Unpaid Services terms",url:p}]});const C=await(0,b.D5)(t,k,{message:"Continue with Google in your browser. If the browser is on another machine, paste the final URL from its address bar here:",placeholder:k.redirectUri});if(C.type==="callback")return C.value;const j=new URL(C.input.trim());if(j.searchParams.get("state")!==n)throw new Error("Sign-in state mismatch");const z=j.searchParams.get("error");if(z==="access_denied")throw new Error("Sign-in was canceled");if(z)throw new Error(`Google sign-in failed: ${z}`);const W=j.searchParams.get("code");if(!W)throw new Error("Missing authorization code");return await y(W)}finally{k.close()}}e(N,"login");async function G(r,t,a,s){s.notify({type:"progress",message:"Finishing sign-in..."});const n=d(await crypto.subtle.digest("SHA-256",w.encode(t))),{status:i,body:h}=await D(r,{grant_type:"authorization_code",code:t,code_verifier:a.verifier,redirect_uri:a.redirectUri},await O(a.dpopKey,{jti:n}),s.signal);if(i!==200||!h.access_token||!h.refresh_token)throw _("Google sign-in failed",i,h);if(!(h.scope??"").split(" ").includes(f))throw new Error("Google did not grant access to the Google AI Ultra plan. Try signing in again.");return A(h.id_token,a.nonce,r.clientId),{type:"oauth",access:h.access_token,refresh:h.refresh_token,expires:B(h),dpopKey:a.dpopKey}}e(G,"finishSignIn");async function v(r,t,a){const s=E(t),n={...typeof t.dpopNonce=="string"&&{nonce:t.dpopNonce}};let i=await R(r,t.refresh,s,n,a);for(let C=0;C<2;C++){if(i.body.error==="use_dpop_nonce"&&i.nonce&&n.nonce!==i.nonce)n.nonce=i.nonce;else if(i.body.error==="invalid_dpop_proof"&&n.iat===void 0&&i.serverTime)n.iat=i.serverTime;else break;i=await R(r,t.refresh,s,n,a)}const{status:h,body:y,nonce:k}=i;if(h!==200||!y.access_token)throw y.error==="invalid_grant"||y.error==="unauthorized_client"?new Error(l):_("Google token refresh failed",h,y);const L=k??n.nonce;return{...t,access:y.access_token,expires:B(y),...L&&{dpopNonce:L}}}e(v,"refresh");function E(r){const t=r.dpopKey;if(![t?.kty,t?.crv,t?.x,t?.y,t?.d].every(s=>typeof s=="string"))throw new Error(l);return t}e(E,"readDpopKey");async function R(r,t,a,s,n){const i=await O(a,{jti:S(24),...s});return D(r,{grant_type:"refresh_token",refresh_token:t},i,n)}e(R,"postRefresh");function B(r){return Date.now()+(r.expires_in??3599)*1e3}e(B,"accessExpiry");function J(r){return{name:"Google AI Ultra plan",isSubscription:!0,loginLabel:"Sign in with Google (AI Ultra)",signedInLabel:"Google AI Ultra plan connected",login:e(t=>N(r,t),"login"),refresh:e((t,a)=>v(r,t,a),"refresh"),async toAuth(t){return{headers:{Authorization:`Bearer ${t.access}`}}}}}e(J,"createGoogleAiUltraOAuth")})};export{Z as id,X as ids,Y as modules};
