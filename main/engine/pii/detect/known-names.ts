// Common names in some twenty languages, without accents. Those that are everyday words too, such as Mark, are left out.

const setOf = (list: string) => new Set(list.trim().split(/\s+/));

export const GIVEN_NAMES = setOf(`
  aaron abigail ada adam adrian adriana agnes agnieszka ahmed ahmet aisha alan albert alberto alejandra alejandro
  aleksandra alessandra alessandro alex alexander alexandra alexandre alexis alfonso alfred alfredo ali alice alicia
  alison alvaro amanda amelia amelie amir amit amy ana anders andre andrea andreas andres andrew andrzej angela angelo
  anil anita anja ann anna anne annette annie annika anthony antoine anton antonia antonio arjun arnaud arthur arturo
  ashley astrid audrey aurelie ava axel ayse barbara barry beatrice beatriz ben benjamin benoit bernard bernd beth betty
  beverly bianca birgit bjorn bob bonnie boris bradley brandon brenda brian brigitte brittany bruce bruno bryan caleb
  camila camille carl carla carlo carlos carmen carol carolina caroline carolyn catherine cecile cecilia celine cesar
  charles charlie charlotte cheryl chiara chloe chris christian christina christine christoph christophe christopher
  cindy claire clara claude claudia claudio colin connor craig cristina cynthia daan damien daniel daniela danielle danny
  darren dave david davide deborah debra deepak denis denise dennis derek diana diane diego dieter dirk dmitri dolores
  dominik dominique donald donna doris dorothy douglas dylan eddie edgar edith eduardo edward edwin elaine eleanor elena
  eli elias elijah elisa elisabeth elise elizabeth ella ellen elsa emil emilia emilie emilio emily emma emre enrico
  enrique eric erica erik erika erin ernest ernesto esther ethan etienne eugene eva evan evelyn ewa fabian fabio fatima
  fatma federico felipe felix fernanda fernando filip finn fiona florian frances francesca francesco francis francisco
  francois francoise franz fred frederic frederick gabriel gabriela gabriele gary george georges gerald gerard gerhard
  gilbert giorgio giovanni giulia giuseppe glenn gloria gordon grace graham gregory guillaume guillermo gustavo hana
  hanna hannah hans harold harry hassan heather hector heidi heinz helen helena helene helga hendrik henri henrik henry
  herbert hiroshi holly howard hugo ian ibrahim ida ignacio igor ines ingrid irene irina isaac isabel isabella isabelle
  ivan jack jackie jacob jacqueline jacques jaime jake jakob jakub james jamie jan jana jane janet janice jared jason
  javier jean jeff jeffrey jennifer jenny jens jeremy jerome jerry jesse jessica jesus jill jim jimmy joan joana joanna
  joanne joao joaquin joe joel johan johann johanna johannes john johnny jon jonas jonathan jorge jose josef joseph
  josephine joshua joyce juan juana judith judy jules julia julian juliana julie julien julio jurgen justin kai karen
  karin karl katarzyna kate katharina katherine kathleen kathryn kathy katie katrin kayla keith kelly kenji kenneth
  kerstin kevin kim kimberly klaus kristin krzysztof kurt kyle lara larry lars laura lauren laurent lawrence lea leah
  lena leo leon leonard leonardo leonie leslie lewis liam lillian lily lina linda lisa lois lorenzo lori lorraine louis
  louise luc luca lucas lucia lucie lucy luigi luis luisa luiz lukas luke lydia lynn maarten madeleine magdalena magnus
  maja malgorzata manfred manon manuel manuela marc marcel marcelo marcin marco marcos marcus marek margaret margarita
  maria mariana marianne marie marilyn marina mario marion marjorie markus marta martha martin martina mary mateo mateusz
  mathieu mathilde matteo matthew matthias maureen maurice maxime maximilian maya megan mehmet melanie melissa mia michael
  michal michel michele michelle miguel mike mila mildred miriam mohamed mohammed monica monika monique muhammad mustafa
  nadia nadine nancy naomi natalia natalie natasha nathalie nathan neil nicholas nicola nicolas nicole niels niklas nils
  nina noah nora norma norman olaf olga oliver olivia olivier omar oscar pablo pamela paola paolo pascal patricia patrick
  paul paula pauline paulo pawel pedro peggy peter petra philip philipp philippe phillip phyllis pierre pieter pietro
  pilar piotr priya rachel rafael rahul raj ralf ralph ramon randy raphael raquel raul ravi raymond rebecca regina renata
  rene ricardo riccardo richard rita robert roberta roberto robin rodney rodrigo roger roland rolf ronald rosa roy ruben
  russell ruth ryan sabine sabrina sally salvador salvatore sam samantha samuel sandra sanjay sanne sara sarah scott sean
  sebastian sebastien sergei sergio shannon sharon shawn sheila shirley silvia simon simone sofia sonia sonja sophia
  sophie stanley stefan stefano stella stephane stephanie stephen steve steven stuart susan susana susanne suzanne sven
  sylvia sylvie takashi tamara tammy tanja tanya tara teresa terry theo theodore theresa thierry thomas tiago tiffany tim
  timothy tina tobias todd tom tomas tomasz tommy tony tracy travis tyler ulrich ursula uwe valentin valentina valeria
  valerie vanessa vera veronica veronique vicente victor victoria vincent vincenzo vivian vladimir walter wanda wayne wei
  wendy werner willem william willie wolfgang xavier yolanda yuki yusuf yves yvonne zachary zeynep zoe
  александр алексеи анастасия андреи анна владимир дмитрии екатерина елена иван ирина максим мария михаил наталья
  николаи ольга павел светлана сергеи татьяна юлия`);

export const FAMILY_NAMES = setOf(`
  adams allen almeida alonso alvarez alves andersen anderson andersson bailey bakker barbosa barnes bauer becker bennett
  bernard bertrand bianchi boer braun brooks bruno campbell carter carvalho castillo castro chavez chen clark clarke
  collins colombo conti cooper costa cox cruz davies davis dekker diaz dijk dubois dupont durand edwards eriksson esposito
  evans fernandes fernandez ferreira fischer fisher flores fontaine foster fournier garcia garnier gibson girard gomes
  gomez gonzalez graham greco griffin gupta gutierrez hall hamilton hansen harris harrison hartmann hayes henderson
  hernandez hoffmann howard huang huber hughes ito ivanov jackson jansen janssen jenkins jensen jimenez johansson johnson
  jones jong kaya keller kelly kennedy khan kim klein koch kowalczyk kowalski krause kruger kumar lambert larsen larsson
  laurent lee lefebvre lehmann leroy lewis li lima liu lopes lopez marino marshall martin martinez martins mcdonald meijer
  mendoza mercier meyer miller mitchell moore morales moreau morel moreno morgan morris mueller muller munoz murphy murray
  myers nakamura navarro nelson neumann nguyen nielsen nilsson novak nowak okafor oliveira olsen ortiz parker patel
  pedersen pereira perez perry peters petersen peterson petit petrov phillips powell ramirez ramos reyes reynolds ribeiro
  ricci richardson richter rivera roberts robertson robinson rodrigues rodriguez rogers romano romero ross rossi rousseau
  roux ruiz russo sanchez sanders santos sato schafer schmid schmidt schmitt schmitz schneider schroder schulz schwarz
  sharma silva simmons simpson singh smit smith sousa souza stewart sullivan suzuki takahashi tanaka taylor thompson
  torres tran turner vargas vazquez visser vries wagner walker wallace walsh wang watanabe watson weber williams wilson
  wisniewski wojcik wright wu yamamoto yang yilmaz zhang zhao zimmermann
  иванов иванова кузнецов кузнецова петров петрова попов попова смирнов смирнова соколов соколова`);
