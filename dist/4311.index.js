var yt=Object.defineProperty;var s=(re,W)=>yt(re,"name",{value:W,configurable:!0});const Lt=4311,Dt=[4311],Wt={4311:((re,W,w)=>{w.r(W),w.d(W,{executeCodemode:s(()=>ct,"executeCodemode"),readCodemodeStore:s(()=>we,"readCodemodeStore")});var oe=w(8995),y=w(9107),bt=w(2520),wt=w(8679),vt=w(1258),Et=w(3041),Ot=w(4314),R=w(1513),ne=w(7575),Tt=w(9069),kt=w(9698),Se=w(5919),_e=w(1455);const xt=(0,oe.createRequire)(import.meta.url);function je(e){if(typeof e!="object"||e===null)return!1;const t=e.type;return t==="call"||t==="output"||t==="done"||t==="crash"||t==="started"||t==="idle"}s(je,"isWorkerToHostMessage");var Ae=3e5,$e=/^[A-Za-z_$][A-Za-z0-9_$]*$/,Me=new Set(["tools","ALL_TOOLS","console","text","image","exit","globalThis","store","load"]);function N(e){return e instanceof Error?e.message:String(e)}s(N,"errorMessage");function se(e){const t={};for(const[o,r]of Object.entries(e??{})){const n=JSON.stringify(r);n!==void 0&&(t[o]=n)}return t}s(se,"serializeStore");var _=class extends Error{static{s(this,"BridgeError")}};function I(e,t){try{return JSON.parse(e)}catch{throw new _(`${t} is not valid JSON`)}}s(I,"parseBridgeJson");function Pe(e){const t=I(e,"store writes");if(!Array.isArray(t))throw new _("store writes are not an array");const o={set:{},delete:[]};for(const r of t){if(!Array.isArray(r)||typeof r[0]!="string"||(r.length===2?typeof r[1]!="string":r.length!==1))throw new _("store writes contain a malformed entry");const[n,a]=r;a===void 0?o.delete.push(n):o.set[n]=I(a,`store value for ${JSON.stringify(n)}`)}return o}s(Pe,"parseStoreWrites");function Ne(e){const t=I(e,"script error");if(typeof t!="object"||t===null)throw new _("script error is not an object");const{name:o,message:r,stack:n}=t;if(typeof r!="string"||o!==void 0&&typeof o!="string"||n!==void 0&&typeof n!="string")throw new _("script error is malformed");return{kind:"script",name:o,message:r,stack:n}}s(Ne,"parseScriptError");function ae(e){const t=new Set,o=new Set;for(const r of e){const n=r.name.split(".");if(n.length>2||!n.every(a=>$e.test(a))||Me.has(n[0]))throw new Error(`Invalid global name "${r.name}"`);if(t.has(r.name))throw new Error(`Global "${r.name}" is already registered`);n.length===2&&o.add(n[0]),t.add(r.name)}for(const r of o)if(t.has(r))throw new Error(`Global "${r}" conflicts with the namespace "${r}"`)}s(ae,"checkGlobals");var ie=class{static{s(this,"Execution")}promise;resolveResult;channel;unsent=[];executors;pendingNamespaces;control;delivered=new Set;signal;timer;output=[];calls=[];pending=new Map;finished=!1;constructor(e){if(this.promise=new Promise(r=>{this.resolveResult=r}),this.executors=e.executors,this.pendingNamespaces=e.pendingNamespaces,this.control=e.control,this.signal=e.signal,Number.isFinite(e.timeoutMs)&&(this.timer=setTimeout(()=>{this.finish({kind:"timeout",message:`Execution timed out after ${e.timeoutMs} ms`})},e.timeoutMs)),e.signal&&(e.signal.aborted?this.onAbort():e.signal.addEventListener("abort",this.onAbort,{once:!0})),this.finished)return;const t={code:e.code,tools:e.tools.map(r=>({name:r.name,jsName:r.jsName??(0,y.Tp)(r.name),description:r.description??""})),globals:e.globals.map(r=>({name:r.name,spread:r.spread===!0})),pendingNamespaces:[...e.pendingNamespaces],memoryLimitBytes:e.memoryLimitBytes,store:e.store,...e.deterministic?{deterministic:e.deterministic}:{}},o={message:s(r=>this.receive(r),"message"),failure:s(r=>this.finish(r),"failure")};new Promise(r=>r(e.launch(t,o))).then(r=>{if(this.finished){r.stop().catch(()=>{});return}this.channel=r;for(const n of this.unsent.splice(0))r.post(n)},r=>{this.finish({kind:"sandbox",message:N(r)})})}deliver(e,t,o,r){if(this.finished)return;if(!Number.isFinite(t))throw new Error(`The clock value of result ${e} is not a finite number`);if(!Number.isInteger(e)||e<1||this.delivered.has(e))throw new Error(`Result number ${e} is not a positive integer used once`);const n=this.pending.get(o);if(n===void 0)throw new Error(`Call ${o} is not waiting for a result`);if(!r.ok&&r.properties!==void 0){const{properties:l}=r;if(typeof l!="object"||l===null||Array.isArray(l))throw new Error(`The properties of result ${e} are not an object`)}const a=r.ok?r.value===void 0?void 0:JSON.stringify(r.value):r.message,d=!r.ok&&r.properties!==void 0?JSON.stringify(r.properties):void 0;this.delivered.add(e),this.pending.delete(o),n.record&&(n.record.status=r.ok?"ok":"error",n.record.durationMs=performance.now()-n.startedAt),this.post({type:"result",id:o,ok:r.ok,payload:a,seq:e,now:t,...d===void 0?{}:{properties:d}})}abort(e){return this.finish({kind:"aborted",message:e}),this.promise}onAbort=s(()=>{const e=this.signal?.reason;this.finish({kind:"aborted",message:e instanceof Error?e.message:"Execution aborted"})},"onAbort");post(e){this.channel?this.channel.post(e):this.unsent.push(e)}receive(e){try{this.handleMessage(e)}catch(t){this.finish({kind:"sandbox",message:t instanceof _?`Sandbox bridge broken: ${t.message}. The script may have modified built-ins such as a prototype's toJSON.`:`Sandbox host failed: ${N(t)}`})}}handleMessage(e){if(!this.finished){if(!je(e))throw new _("unknown message from the worker");switch(e.type){case"output":this.output.push(e.item);break;case"call":if(this.pending.has(e.id))throw new _(`duplicate call id ${e.id}`);this.control?this.forwardCall(e,this.control):this.handleCall(e);break;case"started":this.control?.onStarted?.(e.fingerprint);break;case"idle":this.control?.onIdle?.(e.seq,e.issued);break;case"done":this.handleDone(e);break;case"crash":this.finish({kind:"sandbox",message:e.message});break}}}handleDone(e){if(!e.ok){this.finish(Ne(e.error),void 0,void 0,e.during);return}const t=e.value===void 0?void 0:I(e.value,"return value");this.finish(void 0,t,Pe(e.writes),e.during)}forwardCall(e,t){const{id:o,name:r,target:n}=e,a=e.args===void 0?void 0:I(e.args,"call arguments"),d=n==="tool"?{name:r,status:"cancelled",durationMs:0}:void 0;d&&this.calls.push(d),this.pending.set(o,{record:d,startedAt:performance.now(),controller:new AbortController}),t.onCall({id:o,target:n,name:r,args:a})}async handleCall(e){const{id:t,name:o}=e,r=e.target==="tool",n=r?{name:o,status:"cancelled",durationMs:0}:void 0;n&&this.calls.push(n);const a={record:n,startedAt:performance.now(),controller:new AbortController};this.pending.set(t,a);let d,l;try{const m=(r?this.executors.tools:this.executors.globals).get(o),i=r&&(0,y.Cr)(o,this.pendingNamespaces)!==void 0?this.executors.pending:void 0,u=e.args===void 0?void 0:JSON.parse(e.args),c={signal:a.controller.signal};let f;if(m)f=await m.execute(u,c);else if(i)f=await i(o,u,c);else throw new Error(`Unknown ${r?"tool":"global"} "${o}"`);l={type:"result",id:t,ok:!0,payload:f===void 0?void 0:JSON.stringify(f)},d="ok"}catch(m){l={type:"result",id:t,ok:!1,payload:N(m)},d="error"}this.pending.delete(t)&&(n&&(n.status=d,n.durationMs=performance.now()-a.startedAt),this.post(l))}finish(e,t,o,r){if(this.finished)return;this.finished=!0,clearTimeout(this.timer),this.signal?.removeEventListener("abort",this.onAbort);const n=performance.now();for(const l of this.pending.values())l.record&&(l.record.durationMs=n-l.startedAt),l.controller.abort();this.pending.clear(),this.unsent=[];const a=r===void 0?{}:{during:{seq:r.seq,issued:r.issued}},d=e?{ok:!1,error:e,output:this.output,calls:this.calls,...a}:{ok:!0,value:t,output:this.output,calls:this.calls,storeWrites:o??{set:{},delete:[]},...a};if(!this.channel){this.resolveResult(d);return}this.channel.stop().catch(()=>{}).then(()=>this.resolveResult(d))}},Ce=class{static{s(this,"CodemodeSandboxBase")}toolsByName=new Map;globalsByName=new Map;timeoutMs;memoryLimitBytes;launch;running=new Set;closed=!1;constructor(e,t){this.timeoutMs=e.timeoutMs??Ae,this.memoryLimitBytes=e.memoryLimitBytes,this.launch=t;for(const o of e.tools??[])this.registerTool(o);ae(e.globals??[]);for(const o of e.globals??[])this.globalsByName.set(o.name,o)}registerTool(e){if(this.toolsByName.has(e.name))throw new Error(`Tool "${e.name}" is already registered`);this.toolsByName.set(e.name,e)}unregisterTool(e){return this.toolsByName.delete(e)}get tools(){return[...this.toolsByName.values()]}get globals(){return[...this.globalsByName.values()]}execute(e,t={}){if(this.closed)return Promise.reject(new Error("Sandbox is closed"));const o=new Map(this.toolsByName),r=new ie({code:e,tools:[...o.values()],globals:[...this.globalsByName.values()],pendingNamespaces:t.pendingNamespaces??[],executors:{tools:o,globals:this.globalsByName,pending:t.executePending},timeoutMs:t.timeoutMs??this.timeoutMs,signal:t.signal,memoryLimitBytes:this.memoryLimitBytes,store:se(t.store),launch:this.launch});return this.running.add(r),r.promise.finally(()=>this.running.delete(r))}start(e,t){if(this.closed)throw new Error("Sandbox is closed");if(!Number.isFinite(t.startedAt)||t.startedAt<0)throw new Error("startedAt must be a non-negative number of milliseconds since the epoch");if(!Number.isInteger(t.seed)||t.seed<0||t.seed>4294967295)throw new Error("seed must be a 32-bit unsigned integer");const o=t.tools??[];if(new Set(o.map(l=>l.name)).size!==o.length)throw new Error("Tool names must be unique");const r=o.map(l=>l.jsName??(0,y.Tp)(l.name));if(new Set(r).size!==o.length)throw new Error("Tool script names must be unique");const n=t.globals??[];ae(n);const a=new ie({code:e,tools:o,globals:n,pendingNamespaces:t.pendingNamespaces??[],executors:{tools:new Map,globals:new Map},timeoutMs:t.timeoutMs??Number.POSITIVE_INFINITY,signal:t.signal,memoryLimitBytes:this.memoryLimitBytes,store:se(t.store),deterministic:{startedAt:t.startedAt,seed:t.seed},control:{onStarted:t.onStarted,onCall:t.onCall,onIdle:t.onIdle},launch:this.launch});return this.running.add(a),{result:a.promise.finally(()=>this.running.delete(a)),deliver:s((l,m,i,u)=>a.deliver(l,m,i,u),"deliver"),get finished(){return a.finished}}}async close(){this.closed=!0,await Promise.all([...this.running].map(e=>e.abort("Sandbox closed")))}},G=new Map;function le(e){const t=e??(0,oe.createRequire)(import.meta.url).resolve("quickjs-wasi/quickjs.wasm");let o=G.get(t);if(!o){const{WebAssembly:r}=globalThis;o=(0,_e.readFile)(t).then(n=>r.compile(n)).catch(n=>{throw G.delete(t),n}),G.set(t,o)}return o}s(le,"loadQuickJSWasm");function Re(){return new URL(import.meta.url.endsWith(".ts")?"./worker.ts":"./worker.js",import.meta.url)}s(Re,"defaultWorkerUrl");function Ie(e){return async(t,o)=>{let r;try{r=await(e.wasm??le())}catch(i){throw new Error(`Failed to load QuickJS: ${N(i)}`)}const n=new SharedArrayBuffer(4),a={...t,wasm:r,interrupt:n},d=e.acquireWorker?.();let l;try{l=new Se.Worker(e.workerUrl??Re(),{workerData:a})}catch(i){throw d?.(),new Error(`Failed to start worker: ${N(i)}`)}d&&l.once("exit",d),l.on("message",i=>{typeof i=="object"&&i!==null&&("watch:import"in i||"watch:require"in i)||o.message(i)}),l.on("error",i=>{o.failure({kind:"sandbox",name:i instanceof Error?i.name:void 0,message:N(i)})}),l.on("exit",i=>{o.failure({kind:"sandbox",message:`Worker exited with code ${i} before the script settled`})});const m=s(async()=>{Atomics.store(new Int32Array(n),0,1),l.terminate().catch(()=>{}),l.unref()},"stop");try{e.onWorkerStarted?.(new Promise(i=>l.once("exit",()=>i())))}catch(i){throw m(),i}return{post:s(i=>l.postMessage(i),"post"),stop:m}}}s(Ie,"workerLauncher");var Le=class extends Ce{static{s(this,"CodemodeSandbox")}constructor(e={}){super(e,Ie(e))}},St=new TextDecoder,_t=null,jt={TYPE_GLOBAL:0,TYPE_MODULE:1,STRICT:8,COMPILE_ONLY:32,BACKTRACE_BARRIER:64,ASYNC:128},At={STRIP_SOURCE:16,STRIP_DEBUG:32},$t={DATE:1,EVAL:2,REGEXP:4,JSON:8,PROXY:16,MAP_SET:32,TYPED_ARRAYS:64,PROMISE:128,BIG_INT:256,WEAK_REF:512,PERFORMANCE:1024,DOM_EXCEPTION:2048,ATOB_BTOA:4096,ALL:4294967295},Mt=new TextDecoder,Pt=new TextEncoder,ce=256*1024,de=1024*1024,ue=16*1024*1024,fe=1e5,B='image expects a non-empty image URL string, an object with image_url, or an image block { type: "image", data, mimeType }',De=`(function (bridge, toolsJson, globalsJson, storeJson, pendingJson) {
	"use strict";

	// Freeze every object reachable from the built-in globals, plus the intrinsics that are only
	// reachable from instances (iterator and generator prototypes, %TypedArray%).
	//
	// Freezing alone breaks ordinary code through the "override mistake": a data property that is
	// read-only on a prototype cannot be assigned on an instance either, so
	// this.name = "MyError" in an Error subclass would throw. Commonly overridden properties
	// become accessors whose setter defines an own property on the instance instead.
	(function lockdown() {
		const OVERRIDABLE = new Set(["constructor", "name", "message", "toString", "toLocaleString", "valueOf", "toJSON"]);
		const seen = new Set([globalThis]);
		const queue = [];
		const add = (value) => {
			if ((typeof value === "object" && value !== null) || typeof value === "function") {
				if (!seen.has(value)) {
					seen.add(value);
					queue.push(value);
				}
			}
		};

		// Accessors from an object literal have no own prototype object, unlike function expressions,
		// whose prototype.constructor would be converted again without end.
		function allowOverride(object, key, value, enumerable) {
			const { get, set } = Object.getOwnPropertyDescriptor(
				{
					get accessor() {
						return value;
					},
					set accessor(next) {
						if (this === object) {
							throw new TypeError("Cannot assign to read only property '" + String(key) + "' of a built-in");
						}
						if ((typeof this !== "object" || this === null) && typeof this !== "function") return;
						Object.defineProperty(this, key, { value: next, writable: true, enumerable: true, configurable: true });
					},
				},
				"accessor",
			);
			Object.defineProperty(object, key, { get, set, enumerable, configurable: false });
			add(get);
			add(set);
		}

		for (const key of Reflect.ownKeys(globalThis)) {
			const descriptor = Object.getOwnPropertyDescriptor(globalThis, key);
			add(descriptor.value);
			add(descriptor.get);
			add(descriptor.set);
			if ("value" in descriptor && descriptor.configurable) {
				Object.defineProperty(globalThis, key, { writable: false, configurable: false });
			}
		}
		add(Object.getPrototypeOf(function* () {}));
		add(Object.getPrototypeOf(async function () {}));
		add(Object.getPrototypeOf(async function* () {}));
		add(Object.getPrototypeOf(Int8Array));
		add(Object.getPrototypeOf([][Symbol.iterator]()));
		add(Object.getPrototypeOf(new Map()[Symbol.iterator]()));
		add(Object.getPrototypeOf(new Set()[Symbol.iterator]()));
		add(Object.getPrototypeOf(""[Symbol.iterator]()));
		add(Object.getPrototypeOf(/a/[Symbol.matchAll]("")));
		if (typeof Iterator === "function") {
			if (typeof Iterator.prototype.map === "function") add(Object.getPrototypeOf([].values().map((x) => x)));
			if (typeof Iterator.from === "function") add(Object.getPrototypeOf(Iterator.from({ next() {} })));
		}

		while (queue.length > 0) {
			const object = queue.pop();
			add(Object.getPrototypeOf(object));
			const descriptors = Object.getOwnPropertyDescriptors(object);
			for (const key of Reflect.ownKeys(descriptors)) {
				const descriptor = descriptors[key];
				if ("value" in descriptor) {
					add(descriptor.value);
					if (
						descriptor.writable &&
						descriptor.configurable &&
						(object === Object.prototype || OVERRIDABLE.has(key))
					) {
						allowOverride(object, key, descriptor.value, descriptor.enumerable);
					}
				} else {
					add(descriptor.get);
					add(descriptor.set);
				}
			}
			Object.freeze(object);
		}
	})();
	const stringify = JSON.stringify;
	const parse = JSON.parse;
	const promiseThen = Promise.prototype.then;
	const ErrorCtor = Error;
	const TypeErrorCtor = TypeError;
	const RangeErrorCtor = RangeError;
	const pending = new Map();
	let nextId = 1;
	let finished = false;
	// Thrown by exit() to unwind the script after it already reported success.
	const EXIT = Object.freeze({});

	function done(ok, payload, writes) {
		if (finished) return;
		finished = true;
		bridge("done", ok, payload, writes);
	}

	function serialize(value) {
		return value === undefined ? undefined : stringify(value);
	}

	// QuickJS stacks list frames only. Prefix "Name: message" like V8 so the
	// text reads the same as a Node error, and drop this prelude's frames.
	// A script that declares a global's name (const api = await api(...)) hides the global from its first line, and
	// QuickJS only says "api is not initialized".
	function messageOf(error) {
		const message = String(error.message);
		const name = error.name === "ReferenceError" ? /^(\\S+) is not initialized$/.exec(message)?.[1] : undefined;
		return name !== undefined && name in globalThis
			? message + ": the script declares its own " + name + ", which hides the global " + name + "; name the variable differently"
			: message;
	}

	function errorText(error) {
		const head = error.message ? error.name + ": " + messageOf(error) : String(error.name);
		const frames =
			typeof error.stack === "string"
				? error.stack.split("\\n").filter((line) => line.trim() && !line.includes("codemode-prelude.js"))
				: [];
		return [head, ...frames].join("\\n");
	}

	function format(value) {
		if (typeof value === "string") return value;
		if (value instanceof ErrorCtor) return errorText(value);
		// JSON.stringify turns NaN and Infinity into "null".
		if (typeof value === "number") return String(value);
		try {
			const json = stringify(value);
			return json === undefined ? String(value) : json;
		} catch {
			return String(value);
		}
	}

	// The host requires string fields. A script can set an error's name or message to anything, so
	// they are coerced, and a value whose coercion throws gets a placeholder.
	function describeError(error) {
		try {
			if (error instanceof ErrorCtor) {
				return stringify({ name: String(error.name), message: messageOf(error), stack: errorText(error) });
			}
			return stringify({ message: String(format(error)) });
		} catch {
			return stringify({ message: "The script threw a value that cannot be described" });
		}
	}

	function caller(kind, name, spread) {
		return (...args) =>
			new Promise((resolve, reject) => {
				let json;
				try {
					json = serialize(spread ? args : args[0]);
				} catch (error) {
					reject(error);
					return;
				}
				const id = nextId++;
				pending.set(id, { resolve, reject });
				bridge(kind, id, name, json);
			});
	}

	const tools = Object.create(null);
	const allTools = [];
	for (const { name, jsName, description } of parse(toolsJson)) {
		const fn = caller("call", name);
		// The first tool wins when two names normalize to the same identifier.
		if (!(jsName in tools)) {
			tools[jsName] = fn;
			allTools.push(Object.freeze({ name: jsName, description }));
		}
		if (!(name in tools)) tools[name] = fn;
	}
	Object.freeze(tools);
	Object.freeze(allTools);

	// A member spelled like exactly one member but for case and punctuation is that member: models trained on other
	// harnesses write tools.Bash for tools.bash. Only then the fallback (a namespace below) is asked. Reading any other
	// member that does not exist throws an error that names the close matches, instead of a later "not a function".
	// \`in\` checks still work. \`comparable\` is pi-codemode's \`comparableName\`.
	const comparable = (name) => name.toLowerCase().replace(/[^a-z0-9]/g, "");
	function guard(target, label, names, hint, fallback, apply) {
		return new Proxy(target, {
			apply,
			get(object, property, receiver) {
				if (typeof property !== "string" || property in object || property in Object.prototype || property === "then" || property === "toJSON") {
					return Reflect.get(object, property, receiver);
				}
				const wanted = comparable(property);
				const exact = names.filter((name) => comparable(name) === wanted);
				if (exact.length === 1) return Reflect.get(object, exact[0], receiver);
				const found = fallback?.(property);
				if (found !== undefined) return found;
				const close = exact.length > 0 ? exact : names.filter((name) => wanted && (comparable(name).includes(wanted) || wanted.includes(comparable(name))));
				let message = label + "." + property + " does not exist.";
				if (close.length > 0) message += " Did you mean " + close.slice(0, 5).map((name) => label + "." + name).join(", ") + "?";
				else if (names.length <= 20) message += " Available: " + names.join(", ") + ".";
				if (hint) message += " " + hint(property);
				message += ' Check for a member with "' + property + '" in ' + label + ".";
				throw new TypeErrorCtor(message);
			},
		});
	}
	// A host with \`api()\` (pi-codemode's discovery) is pointed at it; it answers a namespace or a search alike.
	const hasApi = parse(globalsJson).some((global) => global.name === "api");
	const toolNames = allTools.map((tool) => tool.name);
	const toolsHint = (prefix) => (property) =>
		hasApi ? 'await api("' + prefix + property + '") shows the APIs it may mean.' : "ALL_TOOLS lists every tool.";

	// Models often write a namespace as a member: tools.a__b.c (or tools.a.b.c) calls tools.a__b__c. A namespace is a
	// frozen function holding the tools below it, never listed in tools; calling it, as models also do, says what to call.
	// Names compare by their \`__\`-separated segments, each but for case and punctuation: \`tools.MCP.Docs.search\` is
	// \`mcp__docs__search\`.
	const segmentsOf = (name) => name.split("__").map(comparable);
	const startsWith = (segments, start) => start.every((segment, index) => segments[index] === segment);
	const toolSegments = toolNames.map(segmentsOf);
	const namespaces = new Map();
	function namespaceOf(prefix) {
		if (namespaces.has(prefix)) return namespaces.get(prefix);
		const members = () => {};
		const keys = [];
		const segments = segmentsOf(prefix);
		toolNames.forEach((name, index) => {
			if (toolSegments[index].length <= segments.length || !startsWith(toolSegments[index], segments)) return;
			const key = name.split("__").slice(segments.length).join("__");
			if (keys.includes(key)) return;
			keys.push(key);
			Object.defineProperty(members, key, { value: tools[name], enumerable: true });
		});
		const label = "tools." + prefix;
		const called = () => {
			throw new TypeErrorCtor(
				label + " is a namespace, not a tool: call one of its tools, " + label + "." + keys[0] + "(args). " +
					(hasApi ? 'await api("' + prefix + '") shows them.' : "ALL_TOOLS lists every tool."),
			);
		};
		const value =
			keys.length === 0
				? pendingOf(prefix)
				: guard(
						Object.freeze(members),
						label,
						keys,
						toolsHint(prefix + "__"),
						(property) => namespaceOf(prefix + "__" + property),
						called,
					);
		namespaces.set(prefix, value);
		return value;
	}
	// A name under a pending namespace is a tool that may still arrive: a function calling it by the namespace's name and
	// the rest as written (the host matches that rest to a tool once there, as members are matched), under the longest
	// such namespace. It also holds the names below it (\`tools.mcp.a.b\` for a tool \`a__b\`). A namespace on the way to
	// one (\`mcp\` and \`mcp__docs\` for \`mcp__docs\`) holds such names below it and cannot be called.
	const pendingNamespaces = parse(pendingJson).map((name) => ({ name, segments: segmentsOf(name) }));
	function pendingOf(prefix) {
		const segments = segmentsOf(prefix);
		let under;
		for (const namespace of pendingNamespaces) {
			const below = segments.length > namespace.segments.length && startsWith(segments, namespace.segments);
			if (below && (under === undefined || namespace.segments.length > under.segments.length)) under = namespace;
		}
		if (under === undefined && !pendingNamespaces.some((namespace) => startsWith(namespace.segments, segments))) return undefined;
		const label = "tools." + prefix;
		const target =
			under === undefined
				? () => {}
				: caller("call", [under.name, ...prefix.split("__").slice(under.segments.length)].join("__"));
		return new Proxy(target, {
			get(object, property, receiver) {
				if (typeof property !== "string" || property === "then" || property === "toJSON") return undefined;
				if (under !== undefined && property in object) return Reflect.get(object, property, receiver);
				const found = namespaceOf(prefix + "__" + property);
				if (found === undefined) throw new TypeErrorCtor(label + "." + property + " does not exist.");
				return found;
			},
			apply(object, self, args) {
				if (under !== undefined) return Reflect.apply(object, self, args);
				throw new TypeErrorCtor(label + " is a namespace, not a tool: call one of its tools, " + label + ".<tool>(args).");
			},
		});
	}
	const toolsProxy = guard(tools, "tools", toolNames, toolsHint(""), namespaceOf);

	const globalNamespaces = new Map();
	for (const { name, spread } of parse(globalsJson)) {
		const fn = caller("global", name, spread);
		const dot = name.indexOf(".");
		if (dot === -1) {
			Object.defineProperty(globalThis, name, { value: fn, enumerable: true });
			continue;
		}
		const namespace = name.slice(0, dot);
		if (!globalNamespaces.has(namespace)) globalNamespaces.set(namespace, Object.create(null));
		globalNamespaces.get(namespace)[name.slice(dot + 1)] = fn;
	}
	for (const [namespace, members] of globalNamespaces) {
		Object.freeze(members);
		const value = guard(members, namespace, Object.keys(members));
		Object.defineProperty(globalThis, namespace, { value, enumerable: true });
	}

	// key -> JSON text. Sizes count key and JSON characters.
	const stored = new Map(Object.entries(parse(storeJson)));
	const writes = new Map();
	let storedChars = 0;
	for (const [key, json] of stored) storedChars += key.length + json.length;

	const STORE_HINT =
		"store() is for small state such as IDs or summaries. Show images with image(), keep large data in variables, or write it to a file with a tool.";

	function checkKey(name, key) {
		if (typeof key !== "string") throw new TypeError(name + "() key must be a string");
	}

	function store(key, value) {
		checkKey("store", key);
		const previous = stored.has(key) ? key.length + stored.get(key).length : 0;
		if (value === undefined) {
			stored.delete(key);
			storedChars -= previous;
			writes.set(key, undefined);
			return;
		}
		let json;
		try {
			json = stringify(value);
		} catch (error) {
			throw new TypeError("store(" + stringify(key) + ") value is not JSON-serializable: " + format(error));
		}
		if (json === undefined) {
			throw new TypeError("store(" + stringify(key) + ") value is not JSON-serializable");
		}
		if (json.length > ${ce}) {
			throw new RangeError(
				"store(" + stringify(key) + ") value has " + json.length + " characters of JSON, more than the limit of ${ce}. " +
					STORE_HINT,
			);
		}
		const next = storedChars - previous + key.length + json.length;
		if (next > ${de}) {
			throw new RangeError(
				"store is full: stored values would exceed ${de} characters of JSON. Delete keys with store(key, undefined). " +
					STORE_HINT,
			);
		}
		stored.set(key, json);
		storedChars = next;
		writes.set(key, json);
	}

	function load(key) {
		checkKey("load", key);
		const json = stored.get(key);
		return json === undefined ? undefined : parse(json);
	}

	function serializeWrites() {
		const entries = [];
		for (const [key, json] of writes) entries.push(json === undefined ? [key] : [key, json]);
		return stringify(entries);
	}

	Object.defineProperty(globalThis, "store", { value: store, enumerable: true });
	Object.defineProperty(globalThis, "load", { value: load, enumerable: true });

	let outputChars = 0;
	let outputItems = 0;

	// Past the output limits the script fails: done() reports the error, so catching it does not
	// resume output, and the host ends the script.
	function output(kind, data, mimeType) {
		if (finished) return;
		outputChars += data.length;
		outputItems++;
		if (outputChars > ${ue} || outputItems > ${fe}) {
			const error = new RangeErrorCtor(
				"script output exceeded the limit of ${ue} characters or ${fe} text(), image(), and console calls. " +
					"Print a summary instead, or write large data to a file with a tool.",
			);
			done(false, describeError(error));
			throw error;
		}
		bridge("output", kind, data, mimeType);
	}

	// Primitives become their string form, everything else JSON.
	function outputText(value) {
		if (value === undefined || value === null || typeof value !== "object" && typeof value !== "function") {
			return String(value);
		}
		const json = stringify(value);
		return json === undefined ? String(value) : json;
	}

	function text(value) {
		let rendered;
		try {
			rendered = outputText(value);
		} catch (error) {
			throw new TypeErrorCtor(error instanceof ErrorCtor ? error.message : String(error));
		}
		output("text", rendered);
	}

	function imageUrl(value) {
		if (typeof value === "string") return value;
		if (typeof value !== "object" || value === null || Array.isArray(value)) {
			throw new TypeErrorCtor(${JSON.stringify(B)});
		}
		if (value.image_url !== undefined) {
			if (typeof value.image_url !== "string") throw new TypeErrorCtor(${JSON.stringify(B)});
			return value.image_url;
		}
		if (typeof value.type !== "string") throw new TypeErrorCtor(${JSON.stringify(B)});
		if (value.type !== "image") {
			throw new TypeErrorCtor('image only accepts image blocks, got "' + value.type + '"');
		}
		if (typeof value.data !== "string" || value.data === "") throw new TypeErrorCtor("image expected image block data");
		if (value.data.toLowerCase().startsWith("data:")) return value.data;
		return "data:;base64," + value.data;
	}

	// Base64 of the signatures of the formats providers accept inline (PNG, JPEG except
	// JPEG-LS, GIF, "RIFF....WEBP"). Signatures start at byte 0, so their encodings are prefixes.
	const IMAGE_SIGNATURES = [
		["image/png", /^iVBORw0KGg/],
		["image/jpeg", /^[/]9j[/](?!9)/],
		["image/gif", /^R0lGOD[dl]h/],
		["image/webp", /^UklG.{8}RUJQ/],
	];

	function image(value) {
		const url = imageUrl(value);
		if (url === "") throw new TypeErrorCtor(${JSON.stringify(B)});
		const colon = url.indexOf(":");
		const scheme = colon === -1 ? "" : url.slice(0, colon).toLowerCase();
		if (scheme === "http" || scheme === "https") {
			throw new TypeErrorCtor("remote image URLs are not supported in tool outputs. Pass a base64 data URI instead");
		}
		const comma = url.indexOf(",");
		const header = comma === -1 ? [] : url.slice(colon + 1, comma).split(";");
		if (scheme !== "data" || comma === -1 || header.slice(1).every((part) => part.toLowerCase() !== "base64")) {
			throw new TypeErrorCtor("invalid image output. Pass a base64 data URI instead");
		}
		// Providers reject the whole request on a bad image, and a persisted image block would be
		// resent on every later turn. Line breaks from wrapped base64 are dropped. The declared type
		// is ignored in favor of the detected one, as providers also reject mismatches.
		const data = url.slice(comma + 1).replace(/\\s+/g, "");
		if (data.length % 4 !== 0 || !/^[A-Za-z0-9+/]+={0,2}$/.test(data)) {
			throw new TypeErrorCtor("invalid image output. The image data is not valid base64 (truncated or corrupted?)");
		}
		const head = data.slice(0, 16);
		const signature = IMAGE_SIGNATURES.find(([, pattern]) => pattern.test(head));
		if (!signature) {
			throw new TypeErrorCtor("invalid image output. The image data is not a PNG, JPEG, GIF, or WebP image");
		}
		output("image", data, signature[0]);
	}

	function exit() {
		let writesJson;
		try {
			writesJson = serializeWrites();
		} catch (error) {
			done(false, describeError(error));
			throw EXIT;
		}
		done(true, undefined, writesJson);
		throw EXIT;
	}

	const console = {};
	for (const level of ["log", "info", "warn", "error", "debug"]) {
		console[level] = (...args) => {
			output("console", args.map(format).join(" "));
		};
	}
	Object.freeze(console);

	Object.defineProperty(globalThis, "tools", { value: toolsProxy, enumerable: true });
	Object.defineProperty(globalThis, "ALL_TOOLS", { value: allTools, enumerable: true });
	Object.defineProperty(globalThis, "console", { value: console, enumerable: true });
	Object.defineProperty(globalThis, "text", { value: text, enumerable: true });
	Object.defineProperty(globalThis, "image", { value: image, enumerable: true });
	Object.defineProperty(globalThis, "exit", { value: exit, enumerable: true });

	return {
		settle(id, ok, payload, propertiesJson) {
			const entry = pending.get(id);
			if (!entry) return;
			pending.delete(id);
			if (!ok) {
				const error = new ErrorCtor(payload);
				if (propertiesJson !== undefined) {
					const properties = parse(propertiesJson);
					for (const key of Object.keys(properties)) {
						if (key === "name" || key === "message" || key === "stack") continue;
						Object.defineProperty(error, key, { value: properties[key], writable: true, enumerable: true, configurable: true });
					}
				}
				entry.reject(error);
				return;
			}
			let value;
			try {
				value = payload === undefined ? undefined : parse(payload);
			} catch (error) {
				entry.reject(error);
				return;
			}
			entry.resolve(value);
		},
		run(fn) {
			let promise;
			try {
				promise = fn();
			} catch (error) {
				done(false, describeError(error));
				return;
			}
			promiseThen.call(
				promise,
				(value) => {
					let json;
					try {
						json = serialize(value);
					} catch (error) {
						done(false, describeError(error));
						return;
					}
					done(true, json, serializeWrites());
				},
				(error) => {
					done(false, describeError(error));
				},
			);
		},
		stalled() {
			if (finished || pending.size > 0) return false;
			done(
				false,
				stringify({
					name: "Error",
					message:
						"The script is waiting on a promise that can never settle: no tool call is pending, and timers do not exist here.",
				}),
			);
			return true;
		},
	};
})`;function We(e){let t=2166136261;for(let o=0;o<e.length;o++)t^=e.charCodeAt(o),t=Math.imul(t,16777619);return(t>>>0).toString(16).padStart(8,"0")}s(We,"fnv1a");var Nt=We(De),Ct=null,Rt=null,Be=200,F=500,Je=4,Ue=256*1024*1024,ze=2;function pe(){const e=Number(process.env.PI_CODEMODE_MAX_WORKERS);return Number.isInteger(e)&&e>0?e:ze}s(pe,"maxCodemodeWorkers");var K=6e4,H=0,L=[];function Ge(e,t){return e?.aborted?Promise.resolve("aborted"):new Promise(o=>{const r=s(l=>{clearTimeout(d),e?.removeEventListener("abort",a);const m=L.indexOf(n);m>=0&&L.splice(m,1),o(l)},"settle"),n=s(()=>r("reserved"),"grant"),a=s(()=>r("aborted"),"onAbort"),d=setTimeout(()=>r("timeout"),t);L.push(n),e?.addEventListener("abort",a,{once:!0}),me()})}s(Ge,"reserveCodemodeWorker");function me(){for(;L.length>0&&H<pe();)H++,L.shift()?.()}s(me,"admitCodemodeWorkers");function he(){H--,me()}s(he,"releaseCodemodeWorker");var ge=new Set(["chat","image","classifier"]);function J(e,t){return e.length>t?`${(0,R.l7)(e,t-3)}...`:e}s(J,"truncateText");function Fe(e){if(e===void 0)return"";try{return J(JSON.stringify(e)??"",Be)}catch{return""}}s(Fe,"previewArgs");function ye(e){return(e.content??[]).filter(t=>t.type==="text").map(t=>t.text).join(`
`)}s(ye,"textOf");function X(e){if(typeof e=="string"&&ge.has(e))return e;throw new Error(`Unknown model type ${JSON.stringify(e)}. Use "chat", "image", or "classifier".`)}s(X,"toModelType");function be(e){if(e!=null){if(typeof e!="string")throw new Error("provider must be a string");return e}}s(be,"toProvider");function V(e){const t={...e};return delete t.headers,t}s(V,"toModelInfo");function Y(e){return`${/^[aeiou]/.test(e)?"an":"a"} ${e}`}s(Y,"withArticle");function E(e){if(e==null)return String(e);if(Array.isArray(e))return e.length===0?"an empty array":"an array";if(typeof e=="object"){const t=Object.keys(e);return t.length===0?"{}":`{ ${t.slice(0,6).join(", ")}${t.length>6?", ...":""} }`}return typeof e=="string"?"a string":`a ${typeof e}`}s(E,"describeValue");var Ke='{ state: { ... }, images?: [{ type: "image", data: <base64>, mimeType }], questions: { <id>: { type: "choice", instructions, criteria: { <label>: <meaning> } } | { type: "score", instructions, criteria: [<lowest level>, ..., <highest level>] } | { type: "bool", instructions, criteria: { true: <meaning>, false: <meaning> } } } }';function He(e){const t=s(d=>new Error(`models.classify() ${d}. Expected context: ${Ke}. See "Classify" in ${y.bw}.`),"fail");if(typeof e!="object"||e===null||Array.isArray(e))throw t(`expects a context object as its second argument, got ${E(e)}`);const{state:o,images:r,questions:n}=e;if(typeof o!="object"||o===null||Array.isArray(o))throw t(`context.state must be an object, got ${E(o)}`);if(r!==void 0){if(!Array.isArray(r))throw t(`context.images must be an array, got ${E(r)}`);r.forEach((d,l)=>{if(d?.type!=="image"||typeof d.data!="string"||typeof d.mimeType!="string")throw t(`context.images[${l}] must be an image block, got ${E(d)}`)})}if(typeof n!="object"||n===null||Array.isArray(n)||Object.keys(n).length===0)throw t(`context.questions must map question IDs to questions, got ${E(n)}`);const a=s(d=>d.length>0&&d.every(l=>typeof l=="string"),"isStrings");for(const[d,l]of Object.entries(n)){const m=`context.questions.${d}`;if(typeof l!="object"||l===null||Array.isArray(l))throw t(`${m} must be a question object, got ${E(l)}`);const{type:i,instructions:u,criteria:c}=l;if(typeof u!="string")throw t(`${m}.instructions must be a string`);if(i==="choice"){if(typeof c!="object"||c===null||Array.isArray(c)||!a(Object.values(c)))throw t(`${m} is a "choice" question, so criteria must map each label to its meaning`)}else if(i==="score"){if(!Array.isArray(c)||!a(c))throw t(`${m} is a "score" question, so criteria must list the levels as strings, lowest first`)}else if(i==="bool"){const f=c;if(typeof f?.true!="string"||typeof f.false!="string")throw t(`${m} is a "bool" question, so criteria must be { true: string, false: string }`)}else throw t(`${m}.type must be "choice", "score", or "bool", got ${JSON.stringify(i)}`)}return e}s(He,"checkClassifierContext");function Xe(e){const t=s(r=>new Error(`models.generateImages() ${r}. Expected context: { input: [{ type: "text", text: <prompt> }, ...optional { type: "image", data: <base64>, mimeType } references] }. See "Generate images" in ${y.bw}.`),"fail");if(typeof e!="object"||e===null||Array.isArray(e))throw t(`expects a context object as its second argument, got ${E(e)}`);const{input:o}=e;if(!Array.isArray(o)||o.length===0)throw t(`context.input must be a non-empty array of blocks, got ${E(o)}`);return o.forEach((r,n)=>{if(!(r?.type==="text"&&typeof r.text=="string")&&!(r?.type==="image"&&typeof r.data=="string"&&typeof r.mimeType=="string"))throw t(`context.input[${n}] must be a text or image block, got ${E(r)}`)}),e}s(Xe,"checkImagesContext");var Ve=new Set(["aspectRatio","size"]);function Ye(e){if(e==null)return;const t=s(a=>new Error(`models.generateImages() ${a}. Expected options: { aspectRatio?, size? }. See "Generate images" in ${y.bw}.`),"fail");if(typeof e!="object"||Array.isArray(e))throw t(`expects an options object as its third argument, got ${E(e)}`);const o=e,r=Object.keys(o).find(a=>!Ve.has(a));if(r!==void 0)throw t(`does not accept options.${r}`);const n={};if(o.aspectRatio!==void 0){if(typeof o.aspectRatio!="string"||o.aspectRatio.trim().length===0)throw t(`options.aspectRatio must be a non-empty string, got ${E(o.aspectRatio)}`);n.aspectRatio=o.aspectRatio.trim()}if(o.size!==void 0){if(typeof o.size!="string"||o.size.trim().length===0)throw t(`options.size must be a non-empty string, got ${E(o.size)}`);n.size=o.size.trim()}return Object.keys(n).length>0?n:void 0}s(Ye,"checkImagesOptions");function qe(e){let t=0;const o=[];return async r=>{t>=e&&await new Promise(n=>o.push(n)),t++;try{return await r()}finally{t--,o.shift()?.()}}}s(qe,"createLimiter");function Qe(e){if(typeof e!="object"||e===null)return!1;const{set:t,delete:o}=e;return typeof t=="object"&&t!==null&&Array.isArray(o)&&o.every(r=>typeof r=="string")}s(Qe,"isStoreEntryData");function we(e){const t=new Map;for(const o of e)if(!(o.type!=="custom"||o.customType!==y.HE||!Qe(o.data))){for(const r of o.data.delete)t.delete(r);for(const[r,n]of Object.entries(o.data.set))t.set(r,n)}return Object.fromEntries(t)}s(we,"readCodemodeStore");var Ze=1e4,q=4;function et(e){return typeof e=="string"?e:JSON.stringify(e)??String(e)}s(et,"valueText");function tt(e){const t=e.filter(a=>a.type==="text"&&!a.console).length,o=[],r=[];let n=0;for(const a of e)a.type==="image"?o.push(a):a.console?r.push(a.text):(n++,o.push({type:"text",text:t>1?`==> text ${n}/${t} <==
${a.text}`:a.text}));return r.length>0&&o.push({type:"text",text:`<console_output>
${r.join(`
`)}
</console_output>`}),o}s(tt,"formatOutput");function ve(e){const t=[];let o=[],r="";const n=s(()=>{o.length>0&&t.push({type:"text",text:o.join("")}),o=[],r=""},"flush");for(const a of e){if(a.type!=="text"){n(),t.push(a);continue}r!==""&&!r.endsWith(`
`)&&(o.push(`
`),r=`
`),o.push(a.text),a.text!==""&&(r=a.text)}return n(),t}s(ve,"joinAdjacentText");function rt(e){return e.length===0?"No tool calls were made.":`Tool calls made before the failure (they are not undone): ${e.map(t=>`${t.name} (${t.status})`).join(", ")}`}s(rt,"formatCallSummary");function ot(e,t){const{error:o}=e;return`${o.kind==="script"?o.stack??`${o.name??"Error"}: ${o.message}`:o.kind==="timeout"?`Script timed out: ${o.message}`:o.kind==="aborted"?`Script aborted: ${o.message}`:`Script sandbox failed: ${o.message}`}

${rt(t)}`}s(ot,"formatError");async function nt(e){try{return{path:await(0,y.BF)("pi-codemode",".txt",e)}}catch(t){return{error:t instanceof Error?t.message:String(t)}}}s(nt,"spillOutput");var st={"image/png":".png","image/jpeg":".jpg","image/gif":".gif","image/webp":".webp"};async function at(e){const t=new Map,o=s(async({data:n,mimeType:a})=>{const d=Buffer.from(n,"base64"),l=`${a}, ${(0,R.Xq)(d.length)}`,m=st[a];if(!m)throw new Error(`No file extension for image type ${a}`);try{return`[Image saved to ${await(0,y.BF)("pi-codemode",m,d)} (${l})]`}catch(i){return`[Image (${l}) could not be saved: ${i instanceof Error?i.message:String(i)}]`}},"label");return(await Promise.all(e.map(async n=>{if(n.type!=="image")return[n];let a=t.get(n.data);return a||(a=o(n),t.set(n.data,a)),[{type:"text",text:await a},n]}))).flat()}s(at,"saveImages");async function it(e,t){const o=e.filter(f=>f.type==="text").map(f=>f.text),r=o.join(`
`),n=t*q;if(o.length===0||r.length<=n)return{items:e};const a=Math.floor(n/2),d=n-a,l=r.length-a-d,m=(0,R.l7)(r,a),i=(0,R.hX)(r,d);let u=`Warning: truncated output (original token count: ${Math.ceil(r.length/q)})
Total output lines: ${r.split(`
`).length}

${m}\u2026${Math.ceil(l/q)} tokens truncated\u2026${i}`;const c=await nt(r);return u+="path"in c?`

[Full output: ${c.path} (read with offset/limit)]`:`

[Could not save the full output: ${c.error}]`,{items:[{type:"text",text:u},...e.filter(f=>f.type==="image")],..."path"in c?{fullOutputPath:c.path}:{}}}s(it,"truncateOutput");function lt(e,t){const{result:o}=t;if(e.outputSchema&&o.structuredContent!==void 0)return o.structuredContent;const r=ye(o);if(t.isError)throw new Error(r||`Tool "${e.name}" failed`);return r}s(lt,"toScriptValue");async function ct(e,t,o,r,n,a={}){const d=performance.now(),{code:l,options:m}=(0,y.RX)(t.code),i=[];let u,c=0;const f=s(p=>{c+=p},"addGeneratedImages"),g=s(p=>{u=u?(0,y.v$)(u,p):p},"addModelUsage"),h=s(()=>({calls:i.map(p=>({...p}))}),"snapshot"),b=s(()=>r?.({content:[],details:h()}),"publish");b();const x=n?(0,y.gx)(n.tools):[],j=a.getToolGuidelines?.(),A=new Map(x.map(p=>[p.name,(0,y.Lt)((0,y.Qm)(p,j?.get(p.name)))])),P={start:s((p,O)=>{const v={id:`${e}/?`,name:p,args:Fe(O),status:"running"};return i.push(v),b(),{record:v,startedAt:performance.now()}},"start"),run:s(async({record:p,startedAt:O},v,te,xe)=>{if(!n)throw new Error("Tool calls need a session");p.name=v.name;const z=await n.executeTool(v.name,te,{signal:xe});return p.id=z.toolCall.id,p.durationMs=performance.now()-O,z.isError?(p.status=xe.aborted?"cancelled":"error",p.error=J(ye(z.result)||`Tool "${v.name}" failed`,F)):p.status="ok",b(),lt(v,z)},"run"),fail:s(({record:p,startedAt:O},v,te)=>{p.durationMs=performance.now()-O,p.status=te.aborted?"cancelled":"error",p.error=J(v instanceof Error?v.message:String(v),F),b()},"fail")},D=x.map(p=>({name:p.name,description:A.get(p.name),execute:s((O,{signal:v})=>P.run(P.start(p.name,O),p,O,v),"execute")})),C=ut(n,a,P),S=m.timeoutMs??Number.POSITIVE_INFINITY,Q=performance.now(),$=await Ge(o,Math.min(S,K)),Z=performance.now()-Q;if($!=="reserved"){const p=((performance.now()-d)/1e3).toFixed(1),O=o?.reason,v=$==="aborted"?`Script aborted: ${O instanceof Error?O.message:"Execution aborted"}`:S<=K?`Script timed out: Execution timed out after ${S} ms while waiting for a free codemode worker`:`No codemode worker became free within ${K/1e3} seconds. All ${pe()} workers, shared by every session in this process, are held by other scripts. Retry after they finish.`;return{content:[{type:"text",text:`Script failed
Wall time ${p} seconds
Output:
`},{type:"text",text:`Script error:
${v}

The script did not start.`}],details:h(),isError:!0}}let T=!0,M,k;try{M=new Le({tools:D,globals:[...ft(x,C,a),...a.models&&n?pt(n.modelRegistry,e,n.sessionManager.getSessionId(),i,b,g,f):[]],timeoutMs:Math.max(1,Math.round(S-Z)),memoryLimitBytes:Ue,wasm:le((0,ne.qf)()),workerUrl:(0,ne.Xf)(),acquireWorker:s(()=>{if(!T)throw new Error("The script already settled");return T=!1,he},"acquireWorker")});const p=n?we(n.sessionManager.getBranch()):{};k=await M.execute(l,{signal:o,store:p,pendingNamespaces:C.names,executePending:C.execute})}finally{await M?.close(),T&&(T=!1,he())}for(const p of i)p.status==="running"&&(p.status="cancelled");const Te=[...k.output];if(k.ok){const{set:p,delete:O}=k.storeWrites;(Object.keys(p).length>0||O.length>0)&&a.appendEntry?.(y.HE,{set:p,delete:O}),k.value!==void 0&&Te.push({type:"text",text:et(k.value)})}const U=tt(Te);k.ok||U.push({type:"text",text:`Script error:
${ot(k,i)}`}),c>0&&!U.some(p=>p.type==="image")&&U.push({type:"text",text:`Note: models.generateImages() returned ${c} image${c===1?"":"s"} that the script did not show. Show each image block of result.output with image(block).`});const ee=await it(ve(U),m.maxOutputTokens??Ze),mt=ve(await at(ee.items)),ht=((performance.now()-d)/1e3).toFixed(1),gt=`${k.ok?"Script completed":"Script failed"}
Wall time ${ht} seconds
Output:
`,ke=h();return ee.fullOutputPath&&(ke.fullOutputPath=ee.fullOutputPath),{content:[{type:"text",text:gt},...mt],details:ke,...u?{usage:u}:{},...k.ok?{}:{isError:!0}}}s(ct,"executeCodemode");var dt=6e4,Ee=10;function ut(e,t,o){const r=e?t.getPendingNamespaces?.()??[]:[],n=r.map(({namespace:i})=>i.name),a=new Map;for(const i of r)i.ready.then(()=>a.set(i,{ok:!0}),u=>a.set(i,{ok:!1,reason:u instanceof Error?u.message:String(u)}));const d=s(i=>r.filter(({namespace:u})=>i.includes(u.name)),"named"),l=s(i=>e?(0,y.gx)(e.tools).filter(u=>u.name.startsWith(`${i}__`)):[],"toolsUnder"),m=s((i,u)=>{const c=u.namespace.name,f=a.get(u),g=f===void 0?`${c} is still connecting after a minute`:f.ok?void 0:`${c} failed to connect: ${f.reason}`;if(g!==void 0)return`Tool "${i}" is not available: ${g}`;const h=l(c).map(x=>x.name);if(h.length===0)return`Tool "${i}" is not available: ${c} has no tools`;const b=h.slice(0,Ee).join(", ")+(h.length>Ee?", ...":"");return`Tool "${i}" is not available: ${c} has no such tool. Its tools: ${b}`},"unavailable");return{names:n,waitFor:s((i,u)=>Oe(d(i),u),"waitFor"),stillPending:s(()=>r.filter(i=>!a.has(i)).map(({namespace:i})=>i),"stillPending"),arrived:s(()=>n.flatMap(l),"arrived"),settled:s(()=>a.size,"settled"),execute:s(async(i,u,{signal:c})=>{const f=d([(0,y.Cr)(i,n)])[0],g=o.start(i,u);let h;try{if(await Oe([f],c),h=(0,y.Lf)(l(f.namespace.name),i),!h)throw new Error(m(i,f))}catch(b){throw o.fail(g,b,c),b}return o.run(g,h,u,c)},"execute")}}s(ut,"createPendingCalls");async function Oe(e,t){if(e.length===0)return;let o;const r=Promise.race([Promise.allSettled(e.map(n=>n.ready)),new Promise(n=>{o=setTimeout(n,dt)})]);try{await(0,R.gO)(r,t)}finally{clearTimeout(o)}}s(Oe,"waitForPending");function ft(e,t,o){let r;const n=s(()=>{const d=o.getToolGuidelines?.(),l=new Map,m=new Set(e.map(u=>u.name)),i=[...e,...t.arrived().filter(u=>!m.has(u.name))].map(u=>{const c=o.getToolNamespace?.(u.name);return c&&!l.has(c.name)&&l.set(c.name,c),{...(0,y.Qm)(u,d?.get(u.name)),namespace:c?.name}});for(const u of t.stillPending())l.set(u.name,{...l.get(u.name)??u,pending:!0});return{tools:i,namespaces:[...l.values()]}},"buildCatalog"),a=s(()=>(r?.settled!==t.settled()&&(r={built:n(),settled:t.settled()}),r.built),"current");return y.C9.map(d=>({name:d,spread:!0,execute:s(async(l,{signal:m})=>{const i=(0,y.ar)(a(),d,l).flatMap(u=>u.pending===!0?[u.name]:[]);return await t.waitFor(i,m),(0,y.k4)(a(),d,l)},"execute")}))}s(ft,"createDiscoveryGlobals");function pt(e,t,o,r,n,a,d){const l=qe(Je);let m=0;const i=s(async(c,f,[g,h],b,x)=>{const j=`List the ${f} models you can use with models.getAvailableOfType("${f}").`,A=g;if(typeof A?.provider!="string"||typeof A.id!="string"){const M=g==null?" models.getModelOfType() returns undefined for an unknown provider or id.":"";throw new Error(`${c}() expects ${Y(f)} model as its first argument, got ${E(g)}.${M} ${j}`)}const P=A.provider,D=A.id,C=`${P}/${D}`,S=e.getModelOfType(f,P,D);if(!S){const M=[...ge].find(k=>k!==f&&e.getModelOfType(k,P,D)!==void 0);throw new Error(M?`"${C}" is ${Y(M)} model, not ${Y(f)} model. ${j}`:`Unknown ${f} model "${C}". ${j}`)}const Q=b(h),$={id:`${t}/${c}/${++m}`,name:c,args:`${S.provider}/${S.id}`,status:"running"};r.push($),n();const Z=performance.now(),T=await l(()=>x(S,Q));return $.durationMs=performance.now()-Z,$.status=T.stopReason==="stop"?"ok":T.stopReason==="aborted"?"cancelled":"error",T.errorMessage&&($.error=J(T.errorMessage,F)),T.usage&&($.cost=T.usage.cost.total,a(T.usage)),n(),T},"runModelCall");return Object.entries({"models.getModelsOfType":s(c=>{const[f,g]=c;return e.getModelsOfType(X(f),be(g)).map(V)},"models.getModelsOfType"),"models.getAvailableOfType":s(async(c,{signal:f})=>{const[g,h]=c;return(await e.getAvailableOfType(X(g),be(h),{signal:f})).map(V)},"models.getAvailableOfType"),"models.getModelOfType":s(c=>{const[f,g,h]=c;if(typeof g!="string"||typeof h!="string")throw new Error(`models.getModelOfType(type, provider, id) expects three strings, got (${c.map(E).join(", ")}). The provider and the id are separate arguments, for example models.getModelOfType("classifier", "typesafe", "jev-latest").`);const b=e.getModelOfType(X(f),g,h);return b===void 0?void 0:V(b)},"models.getModelOfType"),"models.classify":s((c,{signal:f})=>i("models.classify","classifier",c,He,(g,h)=>e.classify(g,h,{signal:f,...o?{sessionId:o}:{}})),"models.classify"),"models.generateImages":s((c,{signal:f})=>{const[,,g]=c;return i("models.generateImages","image",c,h=>({context:Xe(h),options:Ye(g)}),async(h,{context:b,options:x})=>{const j=await e.generateImages(h,b,{...x,signal:f,...o?{sessionId:o}:{}});return d(j.output.filter(A=>A.type==="image").length),j})},"models.generateImages")}).map(([c,f])=>({name:c,spread:!0,execute:f}))}s(pt,"createModelGlobals")})};export{Lt as id,Dt as ids,Wt as modules};
