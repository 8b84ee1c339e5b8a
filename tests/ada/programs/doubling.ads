with Hooks;
with Mixer.Api;

package Doubling is new Mixer.Api.Generic_Bowl_Around (Hooks.Double);
