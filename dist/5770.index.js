var X=Object.defineProperty;var r=(P,d)=>X(P,"name",{value:d,configurable:!0});const ee=5770,te=[5770],re={1721:((P,d,i)=>{i.d(d,{l:r(()=>p,"l")});var v=i(8995);const R=(0,v.createRequire)(import.meta.url);function l(f){let h="";for(const A of f)h+=String.fromCharCode(A);return btoa(h).replace(/\+/g,"-").replace(/\//g,"_").replace(/=/g,"")}r(l,"base64urlEncode");async function p(){const f=new Uint8Array(32);crypto.getRandomValues(f);const h=l(f),b=new TextEncoder().encode(h),s=await crypto.subtle.digest("SHA-256",b),g=l(new Uint8Array(s));return{verifier:h,challenge:g}}r(p,"generatePKCE")}),353:((P,d,i)=>{i.d(d,{J:r(()=>b,"J"),q:r(()=>A,"q")});var v=i(8995);const R=(0,v.createRequire)(import.meta.url);var l='<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 800" aria-hidden="true"><path fill="#F09082" d="M165.29 165.29H517.36V400H400V282.65H165.29Z"/><path fill="#4D9ABF" d="M165.29 282.65H282.65V400H400V517.36H282.65V634.72H165.29Z"/><path fill="#F1BE58" d="M517.36 400H634.72V634.72H517.36Z"/></svg>';function p(s){return s.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll(">","&gt;").replaceAll('"',"&quot;").replaceAll("'","&#39;")}r(p,"escapeHtml");var f=`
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
  `;function h(s){const g=p(s.title),T=p(s.heading),x=p(s.message),I=s.details?p(s.details):void 0;return`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8" />
  <meta name="viewport" content="width=device-width, initial-scale=1" />
  <meta name="color-scheme" content="light dark" />
  <title>${g}</title>
  <style>${f}</style>
</head>
<body>
  <main>
    <div class="logo">${l}</div>
    <h1>${T}</h1>
    <p>${x}</p>
    ${I?`<div class="details">${I}</div>`:""}
  </main>
</body>
</html>`}r(h,"oauthPageHtml");function A(s){return h({title:"Authentication successful",heading:"Authentication successful",message:s})}r(A,"oauthSuccessHtml");function b(s,g){return h({title:"Authentication failed",heading:"Authentication failed",message:s,details:g})}r(b,"oauthErrorHtml")}),5770:((P,d,i)=>{i.r(d),i.d(d,{openaiChatGPTOAuth:r(()=>Z,"openaiChatGPTOAuth")});var v=i(8995),R=i(1721),l=i(353),p=i(4117),f=i(9698),h=i(7598),A=i(7067);const b=(0,v.createRequire)(import.meta.url);var s="dynamic_agent_client",g="Pi",T=/^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$/i,x="https://auth.openai.com/api/accounts/authorize",I="https://auth.openai.com/api/accounts/oauth/token",L="https://api.openai.com/v1",K=(0,p.Y)("PI_OAUTH_CALLBACK_HOST")||"127.0.0.1",S=1455,D="/auth/callback",E=`http://127.0.0.1:${S}${D}`,U="chatgpt.tokens.use.direct",G=`openid profile email offline_access resource.invoke ${U}`,z=180*1e3;function M(){return(0,h.randomBytes)(32).toString("base64url")}r(M,"randomValue");function H(e,o){const t=e.searchParams.get("code");if(!t)throw new Error("Missing authorization code");const n=e.searchParams.get("state");if(!n)throw new Error("Missing OAuth state");if(n!==o)throw new Error("OAuth state mismatch");const a=e.searchParams.get("client_id")?.trim();if(!a)throw new Error("OpenAI OAuth registration callback did not contain an issued client ID");return{code:t,clientId:a}}r(H,"authorizationResultFromCallback");function j(e,o){let t;try{t=new URL(e.trim())}catch{throw new Error("Paste the full callback URL from the browser")}const n=new URL(E);if(t.origin!==n.origin||t.pathname!==n.pathname)throw new Error(`The pasted callback URL must start with ${E}`);const a=t.searchParams.get("error");if(a)throw new Error(`ChatGPT authorization failed: ${a}`);return H(t,o)}r(j,"authorizationResultFromManualInput");function C(e,o,t){e.writeHead(o,{"Content-Type":"text/html; charset=utf-8"}),e.end(t)}r(C,"sendHtml");function V(e){return new Promise((o,t)=>{let n,a;const m=new Promise((w,u)=>{n=w,a=u}),_=(0,A.createServer)((w,u)=>{try{const y=new URL(w.url||"",E);if(y.pathname!==D){C(u,404,(0,l.J)("Callback route not found."));return}const O=y.searchParams.get("error");if(O){C(u,400,(0,l.J)("ChatGPT was not connected.",`Error: ${O}`)),a(new Error(`ChatGPT authorization failed: ${O}`));return}let c;try{c=H(y,e)}catch(N){const q=N instanceof Error?N.message:"Invalid callback";C(u,400,(0,l.J)(q));return}C(u,200,(0,l.q)("Signed in to ChatGPT. You may now close this page.")),n(c)}catch{C(u,500,(0,l.J)("Internal error while processing the callback."))}});_.once("error",t),_.listen(S,K,()=>{_.removeListener("error",t),_.on("error",a),o({server:_,result:m})})})}r(V,"startCallbackServer");async function B(e,o){const t=await fetch(I,{method:"POST",headers:{accept:"application/json","content-type":"application/x-www-form-urlencoded"},body:e,signal:o});if(!t.ok){const a=await t.text().catch(()=>"");throw new Error(`OpenAI OAuth token request failed (${t.status}): ${a||t.statusText}`)}const n=await t.json();if(typeof n!="object"||n===null||Array.isArray(n))throw new Error("OpenAI OAuth token response must be an object");return n}r(B,"requestToken");function k(e,o){if(typeof e!="string"||e.trim().length===0)throw new Error(`OpenAI OAuth token response has invalid ${o}`);return e}r(k,"requireTokenString");function $(e,o){const t=k(e.access_token,"access_token"),n=k(e.refresh_token,"refresh_token"),a=k(e.scope,"scope");if(typeof e.expires_in!="number"||!Number.isFinite(e.expires_in)||e.expires_in<=0)throw new Error("OpenAI OAuth token response has invalid expires_in");const m=a.trim().split(/\s+/).filter(Boolean);if(!m.includes(U))throw new Error(`OpenAI OAuth grant did not include ${U}`);return{type:"oauth",access:t,refresh:n,expires:Date.now()+e.expires_in*1e3-z,clientId:o,scopes:m}}r($,"credentialFromTokenResponse");async function W(e,o,t,n){const a=await B(new URLSearchParams({grant_type:"authorization_code",client_id:t,code:e,code_verifier:o,redirect_uri:E,resource:L}),n);if(typeof a.id_token!="string"||a.id_token.trim().length===0)throw new Error("OpenAI OAuth token response did not contain an ID token");return $(a,t)}r(W,"exchangeAuthorizationCode");async function F(e,o){const t=e.clientId;if(typeof t!="string"||t.trim().length===0)throw new Error("Stored OpenAI OAuth credential does not contain an issued client ID; reconnect ChatGPT");const n=await B(new URLSearchParams({grant_type:"refresh_token",client_id:t,refresh_token:e.refresh,resource:L}),o);return $(n,t)}r(F,"refreshAccessToken");function J(e){if(!e||!T.test(e))throw new Error("Sign in with ChatGPT requires a device ID (UUID) for this installation");return`urn:uuid:${e.toLowerCase()}`}r(J,"agentHostId");async function Y(e,o){const t=J(o?.getDeviceId?.()),{verifier:n,challenge:a}=await(0,R.l)(),m=M(),_=M(),w=await V(m).catch(c=>{throw c instanceof Error&&"code"in c&&c.code==="EADDRINUSE"?new Error(`Port ${S} is in use, probably by an unfinished login in another pi session or by the Codex CLI. Cancel that login and try again.`):c}),u=new URL(x);u.search=new URLSearchParams({client_id:s,agent_name_hint:o?.agentName??g,ext_agent_host_id:t,response_type:"code",redirect_uri:E,resource:L,scope:G,state:m,code_challenge:a,code_challenge_method:"S256",nonce:_}).toString(),e.notify({type:"auth_url",url:u.toString(),instructions:"Complete sign-in in your browser. If the callback does not complete, paste the final redirect URL here."});const y=new AbortController,O=e.prompt({type:"manual_code",message:"Complete login in your browser, or paste the final redirect URL here:",placeholder:E,signal:AbortSignal.any([y.signal,e.signal])}).then(c=>j(c,m));try{const c=await Promise.race([w.result,O]);return e.notify({type:"progress",message:"Exchanging authorization code for tokens..."}),await W(c.code,n,c.clientId,e.signal)}catch(c){throw e.signal.aborted?new Error("Login cancelled"):c}finally{y.abort(),w.server.close(),w.server.closeAllConnections()}}r(Y,"loginOpenAIChatGPT");var Z={name:"OpenAI (ChatGPT subscription)",isSubscription:!0,loginLabel:"Sign in with ChatGPT",login:Y,refresh:F,async toAuth(e){return{apiKey:e.access}}}})};export{ee as id,te as ids,re as modules};
