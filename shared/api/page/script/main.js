// Starts the page: signs in where that is needed, then shows the view that the address names.

import { SIGNED_OUT } from "./api.js";
import { beginSignIn, finishSignIn, needsSignIn } from "./auth.js";
import { createChat } from "./chat.js";
import { announcer, button, fill, h, toaster } from "./dom.js";
import { closePanel, panel } from "./panel.js";
import { createReader } from "./reader.js";
import { createReview } from "./review.js";
import { SETTINGS } from "./settings.js";
import { applyTheme, topBar } from "./shell.js";
import { WORDS } from "./words.js";

/** @param {SignIn} client @param {string} problem */
function showSignIn(client, problem) {
  const complaint = h("p", { class: "complaint", role: "alert" }, problem);
  const begin = () => beginSignIn(client).catch(() => fill(complaint, WORDS.signInFailed));
  const card = [h("h1", "", WORDS.name), h("p", "lead", WORDS.signInLead), complaint, button("plain primary", begin, WORDS.signIn)];
  closePanel();
  fill(document.body, topBar([]), h("main", "gate", h("div", "card", card)));
}

function showViews() {
  const chat = { name: "", label: WORDS.chat, view: createChat() };
  const routes = [
    chat,
    { name: "thuoc", label: WORDS.reader, view: createReader() },
    { name: "don", label: WORDS.review, view: createReview() },
  ];
  const tabs = routes.map(({ name, label }) => h("a", { href: `#/${name}` }, label));

  function navigate() {
    const [, name, ...parts] = location.hash.split("/");
    const current = routes.find((route) => route.name === name) ?? chat;
    closePanel();
    routes.forEach((route, at) => {
      route.view.element.hidden = route !== current;
      tabs[at]?.setAttribute("aria-current", route === current ? "page" : "false");
    });
    current.view.show(parts);
  }

  const views = routes.map((route) => route.view.element);
  fill(document.body, topBar(tabs), h("main", "", views, panel), announcer, toaster);
  addEventListener("hashchange", navigate);
  navigate();
}

applyTheme();
const signInWorked = await finishSignIn();
const signInClient = SETTINGS.sign_in;
if (signInClient) addEventListener(SIGNED_OUT, () => showSignIn(signInClient, WORDS.signInExpired));
if (signInClient && needsSignIn()) showSignIn(signInClient, signInWorked ? "" : WORDS.signInFailed);
else showViews();
